from engine.text.excerpts import excerpt
from kb.passage import Passage


def test_of_lines_that_are_worth_the_same_the_first_is_shown():
    """A sum in a set's order rounds differently in each process, which must not break the tie."""
    for trial in range(50):
        tied = [[f"{letter}{trial}x{count}" for count in range(9)] for letter in "abcd"]
        repeats = [word for words in tied for count, word in enumerate(words) for _ in range(count)]
        passage = Passage("p", "p", ("Opening.", *map(" ".join, tied), *repeats))
        [shown] = excerpt(passage, set(passage.terms), chars=0).lines
        assert shown.sentence == 1
