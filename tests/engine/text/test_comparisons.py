"""Comparisons set like against like, with the shipped weights."""

import pytest

import engine

ENTRIES = {
    "Low Tide": "Low Tide is a 1974 crime film directed by Ines Okafor.",
    "Far Ridge": "Far Ridge is a 1958 Western film directed by Paul Renn.",
    "Salt Road": "Salt Road is a 1961 drama film directed by Mara Voss.",
    "Ines Okafor": "Ines Okafor (born February 20, 1925) is an Argentine film director.",
    "Paul Renn": "Paul Renn (July 2, 1908 \u2013 December 12, 1982) was a Peruvian-born Argentine "
    "film director. His films include Far Ridge and Blue Hour.",
}


@pytest.fixture(scope="module")
def qa(tmp_path_factory):
    with engine.Engine(tmp_path_factory.mktemp("films") / "index") as opened:
        opened.add([{"title": title, "text": text} for title, text in ENTRIES.items()])
        yield opened


@pytest.mark.parametrize(
    ("question", "wanted"),
    [
        ("Which film has the director who was born first, Low Tide or Far Ridge?", "Far Ridge"),
        ("Who was born first, Ines Okafor or Paul Renn?", "Paul Renn"),
    ],
)
def test_a_birth_is_compared_with_a_birth(qa, question, wanted):
    answer = qa.answer(question)
    assert answer.text == wanted
    assert [side.value for side in answer.compared] == ["February 20, 1925", "July 2, 1908"]


def test_a_side_whose_bridge_is_missing_gives_no_answer(qa):
    assert qa.answer("Which film has the younger director, Low Tide or Salt Road?").text is None


def test_one_nationality_in_common_is_enough(qa):
    assert qa.answer("Are Ines Okafor and Paul Renn from the same country?").text == "yes"


def test_a_dash_that_is_only_punctuation_makes_no_range():
    context = "The audit - 3 March 2021. The review was on 9 June 2021 - it ran late."
    answer = engine.answer("Which meeting came first, the audit or the review?", context=context)
    assert [side.value for side in answer.compared] == ["3 March 2021", "9 June 2021"]
