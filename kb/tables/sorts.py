"""Decides what each column of a table holds, and gives its cells their typed values."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime, time
from decimal import Decimal
from typing import NamedTuple, TypeVar
from unicodedata import normalize

from pyoxigraph import Literal, NamedNode

from kb.rdf.terms import XSD, Sort
from kb.tables.days import moments_in
from kb.tables.numbers import Amount, amount_in, is_measure

Reading = TypeVar("Reading")

_NOTHING = re.compile(r"[-\u2013\u2014?.]*|n/?a|n\.a\.|nan|null|none|#[\w/]+[!?]?", re.IGNORECASE)
_MOST = 0.7  # of a column's cells must be of its sort
_INTEGER, _DECIMAL, _DATE, _MOMENT = (
    NamedNode(XSD + name) for name in ("integer", "decimal", "date", "dateTime")
)


class Typed(NamedTuple):
    """A cell that is not in `values` is text, and one whose value is None says nothing."""

    sort: Sort = Sort.TEXT
    values: Mapping[str, Literal | None] = {}
    unit: str = ""
    doubt: str = ""  # for the user


def typed_columns(columns: Sequence[Counter[str]]) -> list[Typed]:
    """A column that does not show its decimal mark, or its order of dates, follows the others."""
    said = [Counter({t: n for t, n in own.items() if not _NOTHING.fullmatch(t)}) for own in columns]
    amounts = [_if_most(own, {text: amount_in(text) for text in own}) for own in said]
    numbers = [{text: amount.readings for text, amount in own.items()} for own in amounts]
    moments = [
        {} if found else _if_most(own, {text: moments_in(text) for text in own})
        for own, found in zip(said, amounts, strict=True)
    ]
    marks = _shown(readings for own in numbers for readings in own.values())
    orders = _shown(readings for own in moments for readings in own.values())
    typed = [
        _numbers(own, marks) if own else _dates(dates, orders) if dates else Typed()
        for own, dates in zip(amounts, moments, strict=True)
    ]
    return [_completed(*each) for each in zip(typed, columns, said, strict=True)]


def number_literal(number: Decimal) -> Literal:
    """One spelling for each number, so that equal values are equal terms."""
    digits = f"{number:z.15f}".rstrip("0").removesuffix(".")
    return Literal(digits, datatype=_DECIMAL if "." in digits else _INTEGER)


def _if_most(cells: Counter[str], parsed: Mapping[str, Reading | None]) -> dict[str, Reading]:
    found = {text: reading for text, reading in parsed.items() if reading}
    return found if sum(cells[text] for text in found) >= _MOST * cells.total() else {}


def _shown(cells: Iterable[Mapping[str, object]]) -> set[str]:
    """The conventions that some cell can only be read by."""
    return {next(iter(readings)) for readings in cells if len(readings) == 1}


def _settled(
    cells: Mapping[str, Mapping[str, Reading]], elsewhere: set[str]
) -> dict[str, Reading] | str:
    """Each cell's value, or else a cell that can still be read in two ways."""
    shown = _shown(cells.values()) or elsewhere
    found = {}
    for text, readings in cells.items():
        fitting = {readings[name] for name in shown if name in readings} or {*readings.values()}
        if len(fitting) > 1:
            return text
        found[text] = fitting.pop()
    return found


def _numbers(amounts: Mapping[str, Amount], marks: set[str]) -> Typed:
    units = sorted({amount.unit for amount in amounts.values()} - {""})
    if len(units) > 1:
        doubt = f"mixes {units[0]} with {units[1]}, so it stays text"
        return Typed(doubt=doubt if all(map(is_measure, units)) else "")
    has_point = any("." in text for text in amounts)
    # With nothing to show otherwise, 1,234 is read as in English. 1.234 is too often not.
    elsewhere = marks or (set() if has_point else {"."})
    found = _settled({text: amount.readings for text, amount in amounts.items()}, elsewhere)
    if isinstance(found, str):
        return Typed(doubt=f"stays text: the mark in {found} may be for decimals or for thousands")
    values = {text: number_literal(number) for text, number in found.items()}
    return Typed(Sort.NUMBER, values, "".join(units))


def _dates(moments: Mapping[str, Mapping[str, datetime]], orders: set[str]) -> Typed:
    found = _settled(moments, orders)
    if isinstance(found, str):
        return Typed(doubt=f"stays text: in {found} the day or the month may be first")
    if all(moment.time() == time() for moment in found.values()):
        days = {text: moment.date().isoformat() for text, moment in found.items()}
        return Typed(Sort.DATE, {text: Literal(day, datatype=_DATE) for text, day in days.items()})
    values = {text: Literal(at.isoformat(), datatype=_MOMENT) for text, at in found.items()}
    return Typed(Sort.DATE, values)


def _respelled(cells: Counter[str]) -> dict[str, Literal]:
    """Sales, sales and "SALES." are one value. In a code, case may tell two apart."""
    plain = [text for text in cells if len(text) > 2 and not any(map(str.isdigit, text))]
    folded = {text: normalize("NFKC", text).casefold().rstrip(".") for text in plain}
    plain.sort(key=lambda text: (cells[text], not text.islower(), not text.isupper(), -len(text)))
    usual = {folded[text]: text for text in plain}
    return {text: Literal(own) for text in plain if (own := usual[folded[text]]) != text}


def _completed(typed: Typed, cells: Counter[str], said: Counter[str]) -> Typed:
    if typed.sort == Sort.TEXT:
        return typed._replace(values=_respelled(cells))
    odd = next((text for text in said if text not in typed.values), None)
    doubt = f"has cells that are no {typed.sort.name.lower()}, such as {odd!r}; sums and orders "
    values = {**dict.fromkeys(cells.keys() - said.keys()), **typed.values}
    return typed._replace(values=values, doubt=f"{doubt}leave them out" if odd else "")
