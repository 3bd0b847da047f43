import pytest
import torch

from engine.text.read.second_opinion import Found, reweighed_spans
from kb.passage import Line, Mention
from kb.text.names import locate

LINE = Line("mill", 0, 0, "Ivo Lund built it in Graz, Austria.")


def spans(**odds):
    return [Found(Mention(LINE, locate(text, LINE.text)), p) for text, p in odds.items()]


def liking(**likelihoods):
    return lambda texts: torch.tensor([likelihoods[text] for text in texts])


def test_the_decoder_decides_a_close_call_and_adds_no_probability():
    graz, lund = reweighed_spans(spans(Graz=0.4, Lund=0.5), liking(Graz=-0.1, Lund=-6.0))
    assert graz.probability > 0.75
    assert graz.probability + lund.probability == pytest.approx(0.9)


@pytest.mark.parametrize("odds", [{}, {"Graz": 0.3}, {"Graz": 0.9, "Lund": 0.1}])
def test_a_reader_that_does_not_waver_is_left_alone(odds):
    assert reweighed_spans(spans(**odds), liking()) == spans(**odds)


def test_two_very_unlikely_answers_keep_finite_odds():
    found = reweighed_spans(spans(Graz=0.5, Lund=0.5), liking(Graz=-900.0, Lund=-900.0))
    assert [span.probability for span in found] == pytest.approx([0.5, 0.5], abs=1e-3)
