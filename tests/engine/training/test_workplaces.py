import pytest

from engine.training.labelled import read_labelled
from engine.training.workplaces import HELD, TAUGHT, TUNE, workplace_questions


@pytest.mark.parametrize("name", TAUGHT + HELD + TUNE)
def test_every_quote_is_found_in_what_the_readers_make_of_the_files(name, jsonl):
    items = list(read_labelled([jsonl("questions.jsonl", workplace_questions([name]))]))
    answerable = [item for item in items if item.category != "unanswerable"]
    assert len(answerable) > 100
    assert [item.question for item in answerable if not item.gold] == []
