"""The part of the tables that one question is planned over, and what its words match there."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from engine.facts.link.constants import (
    Found,
    Linked,
    Meanings,
    alike_cells,
    named_cells,
    own_constants,
)
from engine.facts.link.wording import Word, words_of
from graphs.semantic.joins import Keys
from kb.rdf.terms import Sort
from kb.tables.catalogue import Catalogue
from kb.tables.schema import Column, Key, Table
from kb.text.words import STOP_STEMS, spaced, stems

MOST_COLUMNS = 64
_WIDEST = 28  # columns of one table
_NEIGHBOUR = 0.3  # what a table gains by a key to one that is chosen
_WRAPPER, _WRAPPED, _TWIN = 9, 4, 0.9  # a gain; columns; a share of the rows


@dataclass
class View:
    question: str
    words: list[Word]
    columns: list[Column]  # each table's rows, and then its columns
    cells: list[Linked]  # that the question may name
    constants: list[Linked]  # those cells, but for numbers, and the question's own
    keys: Keys
    catalogue: Catalogue


def view_of(
    question: str,
    catalogue: Catalogue,
    meanings: Meanings,
    most: int = MOST_COLUMNS,
    needed: Collection[Table] = (),
) -> View:
    """It has no columns where there are many tables, and the question has no word of any."""
    words, keys = words_of(question), Keys(catalogue.keys)
    named = named_cells(question, words, catalogue)
    met = _words_met(words, named, catalogue)
    columns = _chosen(catalogue, keys, met, most, needed) if words else []
    cells = [link for link in named if link.column in columns]
    cells += alike_cells(words, columns, catalogue, meanings, cells)
    textual = (link for link in cells if link.column and not _is_number(link))
    constants = {
        (link[0], link.column): link for link in (*textual, *own_constants(question, words))
    }
    return View(question, words, columns, cells, [*constants.values()], keys, catalogue)


@lru_cache(maxsize=20_000)
def label_stems(label: str) -> tuple[str, ...]:
    own = stems(spaced(label))
    return tuple([stem for stem in own if stem not in STOP_STEMS] or own)


def _is_number(link: Linked) -> bool:
    is_numeric = link.column is not None and link.column.sort == Sort.NUMBER
    return is_numeric and link.constant.values[0].value.lstrip("-").isdigit()


def _words_met(
    words: Sequence[Word], named: Iterable[Linked], catalogue: Catalogue
) -> dict[Column, dict[str, float]]:
    """For each column that has some of the question's words, how well it has each."""
    said = {word.stem for word in words if not word.is_stop}
    met: dict[Column, dict[str, float]] = defaultdict(dict)
    for column in (column for own in catalogue.columns.values() for column in own):
        own = label_stems(column.label)
        if shared := said.intersection(own):
            weight = (1 + len(shared) / len(own)) * (0.5 if column.property else 1)
            met[column] |= dict.fromkeys(shared, weight)
    for link in named:
        weight = 0.2 if _is_number(link) else 1.5 if link.found == Found.WHOLE else link.fit
        for word in words:
            if link.column and not word.is_stop and link.constant.span.holds(word.span):
                met[link.column][word.stem] = max(weight, met[link.column].get(word.stem, 0))
    return met


def _chosen(
    catalogue: Catalogue,
    keys: Keys,
    met: dict[Column, dict[str, float]],
    most: int,
    needed: Collection[Table],
) -> list[Column]:
    shown = {table: _narrowed(own, met) for table, own in catalogue.columns.items()}
    if sum(map(len, shown.values())) <= most:
        return [column for own in shown.values() for column in own]
    by_table: dict[Table, Counter[str]] = {table: Counter() for table in shown}
    for column, own in met.items():
        by_table[column.table] |= Counter(own)
    spread = Counter(stem for own in by_table.values() for stem in own)
    merits = {
        table: sum(weight / spread[stem] ** 0.5 for stem, weight in own.items())
        + 99 * (table in needed)
        for table, own in by_table.items()
    }
    chosen: set[Table] = set()
    while merits and merits[best := max(merits, key=merits.__getitem__)] > 0:
        del merits[best]
        if len(shown[best]) <= most or best in needed:
            chosen.add(best)
            most -= len(shown[best])
            merits = {t: m for t, m in merits.items() if not _are_twins(shown[t], shown[best])}
            near = {far.table for *_, far in keys.around[best]}
            wrapping = {key.parent.table for key, *_ in keys.around[best] if _wraps(key, shown)}
            for table in near & merits.keys():
                merits[table] += _NEIGHBOUR + _WRAPPER * (table in wrapping)
    return [column for table, own in shown.items() if table in chosen for column in own]


def _are_twins(one: list[Column], other: list[Column]) -> bool:
    """A class that is nearly all one subclass would only show the same things again."""
    above, below = sorted((one, other), key=lambda own: not own[0].table.has_subclasses)
    is_nearly_all = above[0].table.rows >= below[0].table.rows >= _TWIN * above[0].table.rows
    has_its_columns = {c.property for c in below} <= {c.property for c in above}
    return above[0].table.has_subclasses and is_nearly_all and has_its_columns


def _wraps(key: Key, shown: dict[Table, list[Column]]) -> bool:
    """A price's amount is as good as a column of what has the price."""
    inside = shown[key.parent.table]
    is_one_each = key.child.is_unique and key.child.sort == Sort.THING
    return is_one_each and len(inside) <= _WRAPPED and any(c.sort == Sort.NUMBER for c in inside)


def _narrowed(columns: list[Column], met: dict[Column, dict[str, float]]) -> list[Column]:
    """A wide table shows its first few columns, and then those that the question has words of."""
    if len(columns) <= _WIDEST:
        return columns
    rest = sorted(columns[4:], key=lambda c: sum(met.get(c, {}).values()), reverse=True)
    kept = {*columns[:4], *rest[: _WIDEST - 4]}
    return [column for column in columns if column in kept]
