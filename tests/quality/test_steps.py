"""A floor for the splitter and the choice among chains, on questions that need both."""

import engine
from engine.training.chains.generators.relatives import relative
from engine.training.chains.generators.several import several

UNSEEN = [*map(relative, range(900, 918, 3)), *map(several, range(901, 913, 2))]


def test_comparisons_a_hop_away_and_among_several(weights):
    def is_right(line):
        documents = [{"title": title, "sentences": text} for title, text in line["context"]]
        answer = engine.answer(line["question"], context=documents, weights=weights)
        return answer.text == line["answer"]

    assert sum(map(is_right, UNSEEN)) >= 9
