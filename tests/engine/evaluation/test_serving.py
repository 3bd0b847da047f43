import json
import runpy

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from engine.evaluation.serving import Wanted, is_served

LEAVE = Wanted(["twelve weeks"], "single", ["Parents get twelve weeks of leave"])
KIT = Wanted(["a, b"], "list", ["Bring"], ["rope", "maps", "food", "water"])


@pytest.mark.parametrize(
    ("wanted", "text", "values", "serves"),
    [
        (LEAVE, "twelve weeks", [], True),
        (LEAVE, "New parents get twelve weeks of leave on full pay.", [], True),
        (LEAVE, "Trainees serve for twelve weeks before a review is held.", [], False),
        (LEAVE, None, [], False),
        (Wanted([]), None, [], True),
        (Wanted([]), "yes", [], False),
        (KIT, "rope; maps; food", ["rope", "maps", "food"], True),
        (KIT, "rope; maps", ["rope", "maps"], False),
        (KIT, "rope; maps; food; x; y; z", ["rope", "maps", "food", "x", "y", "z"], False),
    ],
)
def test_who_is_served(wanted, text, values, serves):
    assert is_served(wanted, text, values) == serves


PHRASES = st.lists(st.sampled_from("the red fox ran up, Hill no".split()), min_size=1).map(" ".join)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=150)
@given(st.sampled_from(["single", "explain", "list", "yesno"]), st.lists(PHRASES, min_size=5))
def test_it_agrees_with_the_independent_scorer(shared, kind, phrases):
    scorer, (answer, quote, said, *items) = runpy.run_path(shared / "tools/score.py"), phrases
    gold = {"type": kind, "answer": answer, "quotes": [quote], "items": items}
    wanted = Wanted([answer], kind, [quote], items if kind == "list" else [])
    assert is_served(wanted, said) == scorer["score_quoted"](gold, {"answer": said})["right"]


def test_eval_asks_each_question_of_its_own_source(cli, jsonl, tmp_path):
    for town, agent in (("porto", "Eva Roos"), ("graz", "Ola Berg")):
        (tmp_path / town).mkdir()
        (tmp_path / town / "terms.md").write_text(f"Our insurance agent is {agent}.")
    asked = {"question": "Who is our insurance agent?", "type": "single", "answer": "Eva Roos"}
    lines = [asked | {"source": s, "quotes": ["agent is Eva Roos"]} for s in ("porto", "graz")]
    scores = json.loads(cli("eval", jsonl("q.jsonl", lines), "--min-confidence", 0).out)
    assert [scores[name] for name in ("right[single]", "precision", "cited")] == [50, 50, 50]


def test_a_source_that_is_not_there_is_named(cli, jsonl):
    gold = jsonl("q.jsonl", [{"question": "Who?", "answer": "", "quotes": [], "source": "gone"}])
    results = cli("eval", gold), cli("train", "reader", gold, "--out", gold.parent / "out")
    assert [(result.code, "gone" in result.err) for result in results] == [(1, True)] * 2
