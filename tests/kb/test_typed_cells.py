from collections import Counter
from datetime import date
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kb.rdf.terms import Sort
from kb.tables.sorts import typed_columns
from kb.tables.totals import summaries


def typed(cells, *beside):
    [own, *_] = typed_columns([Counter(column.split("|")) for column in (cells, *beside)])
    return own, [value and value.value for value in map(own.values.get, cells.split("|"))]


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        ("1,200|35|1,000,000", "1200 35 1000000"),
        ("1.234,5|12,75|3.000", "1234.5 12.75 3000"),
        ("1 234,5|1\u202f000|7", "1234.5 1000 7"),
        ("£1,200.50|£3k|(£40)|-£5", "1200.5 3000 -40 -5"),
        ("12,50 €|1.200 €", "12.5 1200"),
        ("\u22124|+3|12.0|1.5e3|.5", "-4 3 12 1500 0.5"),
        ("45%|7.5 %", "45 7.5"),
        ("1 day|12 days|3", "1 12 3"),
        ("1st|22nd|3*|4[a]", "1 22 3 4"),
        ("3:45|1:00:02", "225 3602"),
        ("03/04/2024|25/12/2023", "2024-04-03 2023-12-25"),
        ("3/4/2024|12/25/23", "2024-03-04 2023-12-25"),
        ("01.02.2024|2024/03/05|2024-03-06 00:00:00", "2024-02-01 2024-03-05 2024-03-06"),
        ("Mon, 4th March 2024|Sept. 9, 2021|5-Jan-22", "2024-03-04 2021-09-09 2022-01-05"),
        ("2024-01-05 3:30 pm|2024-01-06", "2024-01-05T15:30:00 2024-01-06T00:00:00"),
    ],
)
def test_cells_are_typed_as_people_write_them(cells, values):
    column, found = typed(cells)
    assert (found, column.doubt) == (values.split(), "")


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ("01/02/2024|03/04/2024", "the day or the month may be first"),
        ("1.234|5.678", "decimals or for thousands"),
        ("$5|€7", "mixes $ with €"),
        ("2 kg|500 g", "mixes g with kg"),
    ],
)
def test_an_ambiguous_column_stays_text_and_says_why(cells, cause):
    column, _ = typed(cells)
    assert column.sort == Sort.TEXT
    assert cause in column.doubt


def test_an_ambiguous_column_follows_its_neighbours():
    assert typed("1.234|5.678", "2,5|3,25")[1] == ["1234", "5678"]
    assert typed("1.234|5.678", "2.5|3.25")[1] == ["1.234", "5.678"]
    assert typed("01/02/2024", "31/01/2024")[1] == ["2024-02-01"]


@pytest.mark.parametrize(
    "cells", ["00123|04567", "4A|4B", "1.2.3|2.0.1", "+44 20 7946 0958", "2-1|0-3"]
)
def test_codes_are_text_without_a_warning(cells):
    assert (typed(cells)[0].sort, typed(cells)[0].doubt) == (Sort.TEXT, "")


def test_a_few_words_among_numbers_are_told_of_and_a_blank_mark_is_not():
    column, found = typed("1|2|3|n/a|pending")
    assert (column.sort, found) == (Sort.NUMBER, ["1", "2", "3", None, None])
    assert "'pending'" in column.doubt
    assert not typed("1|2|-|N/A")[0].doubt


@given(
    st.lists(st.decimals(-(10**9), 10**9, places=2), min_size=1),
    st.sampled_from([",.", ".,", " ,"]),
)
def test_any_amounts_keep_their_value_under_any_marks(amounts, marks):
    cells = (f"{amount:,.2f}".translate(str.maketrans(",.", marks)) for amount in amounts)
    assert list(map(Decimal, typed("|".join(cells))[1])) == amounts


@given(
    st.lists(st.dates(date(1900, 1, 1), date(2100, 1, 1))),
    st.sampled_from(["%d/%m/%Y", "%m/%d/%Y", "%d %b %Y", "%B %d, %Y", "%Y/%m/%d"]),
)
def test_any_days_keep_their_value_once_one_shows_the_order(days, spelling):
    days = [date(2020, 3, 25), *days]
    assert typed("|".join(day.strftime(spelling) for day in days))[1] == list(map(str, days))


def test_words_that_differ_only_in_case_are_one_value_but_codes_are_not():
    assert typed("sales|Sales|SALES.|a1x|A1X")[1] == ["Sales", None, "Sales", None, None]


@pytest.mark.parametrize(
    ("rows", "found"),
    [
        ("a,1|b,2|Total,3", {2}),
        ("a,1|b,2|TOTAL:,4", {2}),
        ("a,1|b,2|Subtotal,3|c,4|Subtotal,4|Grand total,7", {2, 4, 5}),
        ("Total,3|a,1|b,2", {0}),
        ("a,1|b,2|c,4|,7", {3}),
        ("Shell,5|Total,9|BP,3", set()),
        ("Shell,UK,5|Total,France,9", set()),
        ("Alien,117|Total Recall,113", set()),
    ],
)
def test_a_totals_row_is_no_record_but_a_firm_called_total_is(rows, found):
    columns = zip(*(row.split(",") for row in rows.split("|")), strict=True)
    assert summaries({str(number): own for number, own in enumerate(columns)}) == found
