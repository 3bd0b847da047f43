"""Floors for each route. One question is 2.5 points, and CPUs round differently.

The questions are from `tune` where a set has one, so that keeping these tests green teaches
nothing about `dev`. A change that lifts a figure should lift its floor.
"""


def test_text(scored):
    scores = scored({"hotpotqa/tune": 20, "2wiki/tune": 10, "musique/tune": 10})
    assert scores["f1"] >= 58
    assert scores["recall@2"] >= 81
    assert scores["recall@5"] >= 86
    assert scores["ece"] <= 22
    assert scores["answered by default"] >= 65


def test_text_that_the_index_lacks_gets_no_answer(scored):
    assert scored({"hotpotqa/tune": 10}, against="2wiki")["answered by default"] <= 10


def test_facts(scored):
    scores = scored({"wikidata/tune": 26, "wikidata/tune-complex": 14})
    assert scores["f1"] >= 68
    assert scores["ece"] <= 19
    assert scores["answered by default"] >= 87


def test_hybrid(scored):
    scores = scored({"hybrid/dev": 40})
    assert scores["f1"] >= 94
    assert scores["ece"] <= 9
    assert scores["answered by default"] >= 95


def test_a_folder(scored):
    scores = scored({"folders/tune": 40}, source="gds-way")
    assert scores["right[answerable]"] >= 68
    assert scores["cited"] >= 66
    assert scores["ece"] <= 22
    assert scores["answered by default"] >= 50
