import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.models.shared import shared_models
from engine.text.steps.kinship import spelled_out
from engine.text.steps.splits import Split
from engine.text.steps.splitting import splits_of
from kb.text.names import Span
from nn.tokens import Role


def split(question, role, *pieces):
    starts = (question.index(piece) for piece in pieces)
    spans = (Span(start, start + len(piece)) for start, piece in zip(starts, pieces, strict=True))
    return Split(question, role, tuple(spans))


def test_a_description_is_asked_about_and_then_replaced():
    own = split("Where was the builder of Elm Mill born?", Role.PERSON, "the builder of Elm Mill")
    assert own.asked == "Who is the builder of Elm Mill?"
    assert own.after("Ivo Lund") == "Where was Ivo Lund born?"


@pytest.mark.parametrize(
    ("question", "first", "verdict", "rest"),
    [
        ("Are Ida and Bo both Danish?", "Is Ida Danish?", "yes", "Is Bo Danish?"),
        ("Are Ida and Bo both Danish?", "Is Ida Danish?", "no", None),
        ("Do both Ida and Bo drive?", "Does Ida drive?", "yes", "Does Bo drive?"),
        ("Is either Ida or Bo Danish?", "Is Ida Danish?", "no", "Is Bo Danish?"),
        ("Is either Ida or Bo Danish?", "Is Ida Danish?", "yes", None),
    ],
)
def test_things_are_asked_about_in_turn_until_one_settles_it(question, first, verdict, rest):
    own = split(question, Role.EACH, "Ida", "Bo")
    assert (own.asked, own.after(verdict)) == (first, rest)


def test_the_winner_of_two_options_meets_the_next():
    own = split("Who is oldest, Ida, Bo or Kai?", Role.CHOICE, "Ida", "Bo", "Kai")
    assert own.asked == "Who is oldest, Ida or Bo?"
    assert own.after("Bo") == "Who is oldest, Bo or Kai?"


@pytest.mark.parametrize(
    ("question", "meanings"),
    [
        ("Who is Ida's maternal grandfather?", ["Who is Ida's mother's father?"]),
        ("Who is the father-in-law of Bo?", ["Who is the father of the spouse of Bo?"]),
        ("Who is Bo's aunt?", ["Who is Bo's father's sister?", "Who is Bo's mother's sister?"]),
        ("Who wrote Uncle Vanya?", ["Who wrote Uncle Vanya?"]),
    ],
)
def test_a_word_for_two_relations_is_spelled_out(question, meanings):
    assert spelled_out(question) == meanings


@pytest.mark.parametrize(
    ("question", "asked"),
    [
        ("When did the composer of Peer Gynt die?", "Who is the composer of Peer Gynt?"),
        ("Who leads the team that owns billing?", "What is the team that owns billing?"),
        ("Are Oslo and Bergen both in Norway?", "Is Oslo in Norway?"),
        (
            "Which is the longest, the Po, the Inn or the Elbe?",
            "Which is the longest, the Po or the Inn?",
        ),
        ("Is Cambridge, Ontario and Leeds both in Canada?", "Is Cambridge, Ontario in Canada?"),
        ("Are both Ficus and Aloe endemic to the same region?", None),
        (
            "Which singer is the president of marketing at Island Records: Ida Lund or Bo Berg?",
            None,
        ),
        ("Who composed Peer Gynt?", None),
        ("How many days of leave do I get?", None),
    ],
)
def test_the_splitter_marks_the_part_that_comes_first(question, asked):
    splits = splits_of(question, shared_models(None, "cpu")[0])
    assert next((own.asked for own in splits if own.probability > 0.5), None) == asked


def test_a_part_closes_the_bracket_that_it_opens():
    question = "Where was the place of death of the director of film The Glass Key'S Echo (Film)?"
    splits = splits_of(question, shared_models(None, "cpu")[0])
    assert splits
    assert all(own.asked.count("(") == own.asked.count(")") for own in splits)


@given(
    st.lists(st.sampled_from([*"the of , or and both Ida 's ? é 7 ( who".split(), ""]), max_size=12)
)
def test_any_words_give_splits_that_can_be_asked_and_continued(words):
    question = " ".join(words)
    splits = splits_of(question, shared_models(None, "cpu")[0])
    assert sum(own.probability for own in splits) <= 1.001
    for own in splits:
        assert own.pieces[0].of(question).casefold() in own.asked.casefold()
        assert own.after("yes") != question
