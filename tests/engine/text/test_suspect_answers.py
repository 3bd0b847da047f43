"""Answers that lose confidence, whatever System 2 says."""

import pytest
import torch

from engine.text.explore.search import Lead, Visit
from engine.text.explore.suspect_answers import is_unasked_date, stops_short
from engine.text.reading import AnswerCandidate, Reading
from kb.passage import Mention, Passage
from kb.text.names import Span
from nn.tokens import Kind

PLAY = Passage("a", "a", ("Ines Okafor wrote Low Tide.",), "Low Tide")
OTHER = Passage("b", "b", ("Paul Renn staged Low Tide.",), "Paul Renn")


@pytest.mark.parametrize(
    ("chain", "complete", "wanted"),
    [((PLAY, OTHER), 0.05, True), ((PLAY, OTHER), 0.9, False), ((OTHER, PLAY), 0.05, False)],
)
def test_an_answer_from_the_start_of_an_unfinished_chain_stops_short(chain, complete, wanted):
    place = Mention(PLAY.lines[0], Span(0, 11))
    answer = AnswerCandidate(place.text, Kind.SPAN, 0.9, torch.zeros(1), place)
    assert stops_short(answer, Visit(Lead(chain, 1.0, 1.0), Reading([], complete))) == wanted


@pytest.mark.parametrize(
    ("question", "answer", "wanted"),
    [
        ("Where was she born?", "3 May 1871", True),
        ("Where was she born?", "3 May Street", False),
        ("Where is the meeting?", "2041", False),
        ("Where and when was she born?", "3 May 1871", False),
        ("The man who built it was born on?", "3 May 1871", False),
    ],
)
def test_a_date_does_not_say_where(question, answer, wanted):
    assert is_unasked_date(answer, question) == wanted
