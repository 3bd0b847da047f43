"""Where an answer begins and ends."""

import pytest

from engine.text.read.span_bounds import balanced
from kb.passage import Line, Mention
from kb.text.names import Span


@pytest.mark.parametrize(
    ("marked", "wanted"),
    [
        ("It opened [(2018)].", "2018"),
        ("[Ines Okafor (3 May 1871] to 1936) wrote it.", "Ines Okafor"),
        ("Renn (born in [Graz) is an Austrian] director.", "Graz"),
        ("It plays in [Major League Soccer (MLS]).", "Major League Soccer (MLS)"),
        ("First, [a) open the valve].", "a) open the valve"),
        ("He moved to [Porto,] and stayed.", "Porto"),
    ],
)
def test_an_answer_has_no_stray_marks(marked, wanted):
    line = Line("", 0, 0, marked.replace("[", "").replace("]", ""))
    assert balanced(Mention(line, Span(marked.index("["), marked.index("]") - 1))).text == wanted
