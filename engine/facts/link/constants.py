"""What a question may compare with: cells that it names, and its own numbers, dates and words."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Decimal
from difflib import SequenceMatcher
from enum import IntEnum
from itertools import groupby
from typing import NamedTuple

from pyoxigraph import Literal
from torch import Tensor

from engine.facts.link.wording import Word, dates, numbers, quotations, words_of
from graphs.semantic.structure import Constant
from kb.rdf.terms import Sort, sort_of
from kb.readers.tables.kinds import are_common
from kb.tables.catalogue import Catalogue, cell_name
from kb.tables.schema import Cell, Column
from kb.tables.sorts import number_literal
from kb.text.names import Span

Meanings = Callable[[Sequence[str]], Tensor]

UNSAID = Span(0, 0)
_LONGEST_NAME, _LOOKED_UP = 14, 300
_WHOLE, _PARTS, _ALIKE = 32, 24, 10  # constants kept of each kind
_FEW_CELLS, _FEW_VALUES, _SOME_VALUES, _MOST_VALUES, _COMPARED = 3, 4, 80, 300, 400
_LIKENESS, _AS_LIKE = 0.5, 0.08
_OF_PEOPLES = ("an", "ans", "ish", "ese", "nch", "iss", "ek", "i")  # French, Polish, Greek


class Found(IntEnum):
    """How a constant was come by."""

    WHOLE = 0  # the question has all of a cell
    PART = 1  # it has some of one
    ALIKE = 2  # it has a word like one: "French" for France
    UNSAID = 3  # one of a column's few values, or a small number
    WORDS = 4  # for a cell to contain
    NUMBER = 5
    DATE = 6


class Linked(NamedTuple):
    constant: Constant
    found: Found
    column: Column | None = None  # that has it
    fit: float = 1.0
    rows: int = 0


def named_cells(question: str, words: Sequence[Word], catalogue: Catalogue) -> list[Linked]:
    """By their words, from any table."""
    spans: dict[str, list[Span]] = defaultdict(list)
    for number, first in enumerate(words):
        for last in words[number : number + _LONGEST_NAME]:
            span = Span(first.span.start, last.span.end)
            spans[cell_name(span.of(question))] += [span] * bool(first.stem and last.stem)
    called = catalogue.called(filter(None, spans), _LOOKED_UP)
    whole = [
        _linked(cells, span, Found.WHOLE, 1.0)
        for cells in _by_spelling(called)
        for span in spans.get(cell_name(cells[0].text)) or spans.get(cells[0].value.value, [])
    ]
    whole.sort(key=lambda link: (_is_slight(link, words), -len(link.constant.span.of(question))))
    terms = [word.stem for word in words if not word.is_stop]
    held = (cell for cell in catalogue.holding(terms, _LOOKED_UP) if cell not in called)
    parts = sorted(_parts(words, held), key=lambda link: link.fit, reverse=True)
    numeric = [link for link in whole if link.column and link.column.sort == Sort.NUMBER]
    return [link for link in whole if link not in numeric][:_WHOLE] + parts[:_PARTS] + numeric


def alike_cells(
    words: Sequence[Word],
    columns: Sequence[Column],
    catalogue: Catalogue,
    meanings: Meanings,
    known: Sequence[Linked],
) -> list[Linked]:
    """By their meaning or their first letters, from the columns that have few values."""
    texts = [c for c in columns if c.property and c.sort in (Sort.TEXT, Sort.THING)]
    few = sorted((c for c in texts if c.distinct <= _MOST_VALUES), key=lambda c: c.distinct)
    taken = {
        (link.column, v) for link in known if link.found == Found.WHOLE for v in link[0].values
    }
    wholes = [link.constant.span for link in known if link.found == Found.WHOLE]
    said = [w for w in words if not w.is_stop and not any(span.holds(w.span) for span in wholes)]
    tables = {cell_name(column.label) for column in columns if not column.property}
    said = [word for word in said if word.stem not in tables]
    starts = tuple(word.text[:2].lower() for word in said)
    cells = (
        cell
        for column in few
        for cell in catalogue.commonest(column, _MOST_VALUES)
        if column.distinct <= _SOME_VALUES
        or (not column.is_unique and cell.text.lower().startswith(starts))
    )
    short = (c for c in cells if len(c.text.split()) <= 3 and (c.column, c.value) not in taken)
    groups = _by_spelling(sorted(short, key=lambda c: not c.text.lower().startswith(starts)))
    groups = groups[:_COMPARED]
    if not groups or not said:
        return []
    cosines = meanings([own[0].text for own in groups]) @ meanings([w.text for w in said]).T
    alike, unsaid = [], []
    for own, row in zip(groups, cosines.tolist(), strict=True):
        fits = [_likeness(own[0].text, word, c) for c, word in zip(row, said, strict=True)]
        fit = max(fits)
        if fit >= _LIKENESS:
            alike.append(_linked(own, said[fits.index(fit)].span, Found.ALIKE, fit))
        elif own[0].column.distinct <= _FEW_VALUES < own[0].column.filled:
            unsaid.append(_linked(own, said[fits.index(fit)].span, Found.UNSAID, fit))
    alike = [
        link
        for link in alike
        if all(o.fit <= link.fit + _AS_LIKE for o in alike if o[0].span == link[0].span)
    ]
    best = (sorted(own, key=lambda link: link.fit, reverse=True) for own in (alike, unsaid))
    return [link for own in best for link in own[:_ALIKE]]


def own_constants(question: str, words: list[Word]) -> Iterator[Linked]:
    """These need no cell. A name that no cell has can still be asked for, and finds nothing."""
    stated = dict.fromkeys(numbers(question))
    for span, number in stated:
        yield Linked(Constant((number_literal(number),), span.of(question), span), Found.NUMBER)
    for number in (Decimal(n) for n in range(3) if all(n != own for _, own in stated)):
        yield Linked(Constant((number_literal(number),), str(number), UNSAID), Found.NUMBER, fit=0)
    for span, day in dates(question, words):
        text = span.of(question)
        yield Linked(Constant((Literal(day),), text if day[0] == "-" else day, span), Found.DATE)
    runs = (list(run) for is_name, run in groupby(words, _is_name_or_letter) if is_name)
    names = (Span(run[0].span.start, run[-1].span.end) for run in runs)
    for span in dict.fromkeys([*quotations(question), *names]):
        text = span.of(question)
        yield Linked(Constant((Literal(text),), text, span), Found.WORDS)


def _is_name_or_letter(word: Word) -> bool:
    is_letter = len(word.text) == 1 and word.text.isalpha() and word.text not in "as"
    return (word.is_capitalised or is_letter) and not word.is_quoted


def _parts(words: Sequence[Word], cells: Iterable[Cell]) -> Iterator[Linked]:
    """A run of words that is in cells may mean one of them, or every cell that contains it."""
    stems = [word.stem for word in words]
    groups: dict[tuple[Column, Span, str], list[tuple[Cell, float]]] = defaultdict(list)
    for cell in cells:
        own = words_of(cell.text)
        theirs = [word.stem for word in own]
        fit = sum(stem in stems for stem in theirs) / (len(theirs) or 1)
        for start, within, size in SequenceMatcher(None, stems, theirs).get_matching_blocks():
            kept = [n for n in range(size) if not words[start + n].is_stop]
            if kept:
                span = Span(words[start + kept[0]].span.start, words[start + kept[-1]].span.end)
                piece = Span(own[within + kept[0]].span.start, own[within + kept[-1]].span.end)
                groups[cell.column, span, piece.of(cell.text).lower()].append((cell, fit))
    for (column, span, text), found in groups.items():
        found.sort(key=lambda pair: pair[1], reverse=True)
        if column.sort == Sort.TEXT:
            rows = sum(cell.rows for cell, _ in found)
            fit = max(found[0][1], min(len(text) / 15, 0.9))
            yield Linked(Constant((Literal(text),), text, span), Found.WORDS, column, fit, rows)
        if len(found) <= _FEW_CELLS or found[0][1] > found[1][1]:
            best = [pair for pair in found if pair[1] == found[0][1]]
            yield from (_linked([cell], span, Found.PART, fit) for cell, fit in best)


def _by_spelling(cells: Iterable[Cell]) -> list[list[Cell]]:
    """Cells that differ only in their case are one value to the asker."""
    groups = defaultdict(list)
    for cell in cells:
        groups[cell.column, cell.text.strip().casefold(), sort_of(cell.value)].append(cell)
    return list(groups.values())


def _linked(cells: Sequence[Cell], span: Span, found: Found, fit: float) -> Linked:
    constant = Constant(tuple(cell.value for cell in cells), cells[0].text, span)
    return Linked(constant, found, cells[0].column, fit, sum(cell.rows for cell in cells))


def _is_slight(link: Linked, words: Sequence[Word]) -> bool:
    inside = (word for word in words if link.constant.span.holds(word.span))
    return all(word.is_stop and not word.is_quoted and not word.is_capitalised for word in inside)


def _likeness(cell: str, word: Word, cosine: float) -> float:
    """Two names are close in meaning whenever they are of a kind, but Lisbon is not Porto."""
    is_name = word.is_capitalised or not are_common(word.text)
    has_people = any(own.lower().endswith(_OF_PEOPLES) for own in (cell, word.text))
    may_be_same = not is_name or (has_people and cell[:1].lower() == word.text[0].lower())
    return max(cosine * may_be_same, _abbreviates(cell, word.text))


def _abbreviates(cell: str, word: str) -> float:
    """F stands for female, and German nearly for Germany."""
    short, long = sorted((cell.lower(), word.lower()), key=len)
    if len(short) > 3:
        return 0.8 * (short[:4] == long[:4] and SequenceMatcher(None, short, long).ratio() > 0.7)
    return 0.55 * (short == cell.lower() and short.isalpha() and long.startswith(short))
