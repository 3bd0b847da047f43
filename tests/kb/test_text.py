import pytest
from hypothesis import given
from hypothesis import strategies as st

from kb.text.cells import clash, keys, within_cell
from kb.text.names import Span, abbreviations, identifiers, locate_title, proper_names
from kb.text.quantities import quantities
from kb.text.sentences import SENTENCE_CHARS, split_sentences


def first(text):
    return quantities(text)[0]


@pytest.mark.parametrize(
    ("smaller", "larger"),
    [
        ("3 May 1871", "May 4, 1871"),
        ("1999-12-31", "January 2000"),
        ("44 BC", "14 AD"),
        ("the 12th century", "1 March 1250"),
        ("330 metres", "1,250 feet"),
        ("1,230 km", "800 miles"),
        ("$950,000", "$1.2 million"),
        ("95 minutes", "2 hours 5 minutes"),
        ("twenty-one", "two hundred"),
        ("5 ft 11 in", "182 cm"),
        ("5.2 km", "5 km 300 m"),
        ("3.1 kg", "3 kg 200 g"),
    ],
)
def test_values_are_ordered_whatever_their_spelling(smaller, larger):
    assert first(smaller).order(first(larger)) == -1
    assert first(larger).order(first(smaller)) == 1


@pytest.mark.parametrize(
    ("one", "other"),
    [("May 1871", "3 May 1871"), ("5 kg", "5 km"), ("03/04/2020", "20 March 2020")],
)
def test_values_that_cannot_be_told_apart_have_no_order(one, other):
    assert first(one).order(first(other)) is None


@given(st.dates(), st.dates())
def test_iso_dates_keep_their_order(one, other):
    assert first(one.isoformat()).order(first(other.isoformat())) == (one > other) - (one < other)


@given(st.text())
def test_sentences_lose_no_character(text):
    sentences = split_sentences(text)
    assert "".join("".join(sentences).split()) == "".join(text.split())
    assert all(len(sentence) <= SENTENCE_CHARS for sentence in sentences)


def test_abbreviations_and_wrapped_lines_end_no_sentence():
    text = "Dr. Smith met J. R. Jones of the U.S. Navy\nat St. Ives. They talked."
    assert len(split_sentences(text)) == 2


def test_names_are_found():
    text = "The Bank of England hired J. R. Tolkien for INC-22; mail a.b@example.org or pg-main."
    assert [span.of(text) for span in proper_names(text)] == [
        "Bank of England",
        "J. R. Tolkien",
        "INC-22",
    ]
    assert [span.of(text) for span in identifiers(text)] == ["a.b@example.org", "pg-main"]
    assert (
        locate_title("Old School (film)", "It is in old school.").of("It is in old school.")
        == "old school"
    )


def test_defined_abbreviations_are_found_in_both_orders():
    text = "Ask the Board of Safety Review (BSR), or a CFO (chief financial officer) in Ur (Iraq)."
    assert list(abbreviations(text)) == [
        ("BSR", "Board of Safety Review"),
        ("CFO", "chief financial officer"),
    ]


def test_an_answer_in_a_row_keeps_to_one_cell():
    row = "cost eur: 9000; due: 2026-04-30; note: ask the vendor first"
    wanted = {"eur: 9000": "9000", "-30": "2026-04-30", "note: ask the vendor": "ask the vendor"}
    assert {
        a: within_cell(Span(row.index(a), row.index(a) + len(a)), row).of(row) for a in wanted
    } == wanted


def test_rows_join_and_clash_by_their_keys():
    pump = "asset: Pump; grade: 3; site: Oslo"
    assert [span.of(pump) for span in keys(pump)] == ["grade: 3"]
    others = ["Grade: 3; Check: monthly", "Grade: 1; Check: daily", "asset: Fan", "town: Bern"]
    assert [clash(pump, other) for other in others] == [False, True, True, False]
