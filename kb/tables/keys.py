"""Finds which columns refer to which, from their values and their names."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from networkx.utils import UnionFind

from kb.rdf.terms import Sort
from kb.tables.catalogue import Catalogue
from kb.tables.schema import Column, Key
from kb.text.words import spaced, stems

_SAMPLE = 60
_GENERIC = frozenset(stems("id code no num number key ref name identifier"))
_AMOUNTS = re.compile(
    r"\b(count|quantity|qty|amount|total|price|(no|number)\W+of)\b", re.IGNORECASE
)
_SURE, _WEAK = 1.0, 0.55  # a weak key only joins tables that nothing else does
_NEARLY_UNIQUE, _INDIRECT = 0.9, 0.4


def find_keys(catalogue: Catalogue, stated: Sequence[Key] = ()) -> list[Key]:
    """The likelier first. Where some are `stated`, others only join what those leave apart."""
    known = {key.child for key in stated}
    children = (c for own in catalogue.columns.values() for c in own[1:] if c not in known)
    rated = [own for child in children if (own := sorted(_rated(child, catalogue), reverse=True))]
    referring = {key.child for merit, *_, key in (own[0] for own in rated) if merit >= _SURE}
    # A column that refers to another is seldom what a third refers to.
    best = (max(own, key=lambda r: r[0] - _INDIRECT * (r[3].parent in referring)) for own in rated)
    keys, joined = list(stated), UnionFind()
    for key in keys:
        joined.union(key.child.table, key.parent.table)
    for merit, *_, key in sorted(best, reverse=True):
        is_new = joined[key.child.table] != joined[key.parent.table]
        is_reverse = any(other[:2] == (key.parent, key.child) for other in keys)
        if merit >= _WEAK if is_new else merit >= _SURE and not is_reverse and not stated:
            keys.append(key)
            joined.union(key.child.table, key.parent.table)
    return keys


def _rated(child: Column, catalogue: Catalogue) -> Iterator[tuple[float, str, str, Key]]:
    """The addresses break ties, so that the order of adding does not."""
    if child.sort in (Sort.DATE, Sort.THING):
        return
    tried, others = catalogue.sharing(child, _SAMPLE)
    for parent, shared in others.items():
        if parent.table != child.table and parent.sort == child.sort:
            leads = (catalogue.columns[c.table][1] is c for c in (child, parent))
            merit = _merit(child, parent, shared / tried, *leads)
            yield merit, _address(child), _address(parent), Key(child, parent)


def _address(column: Column) -> str:
    return f"{column.table.iri} {column.property}"


def _merit(child: Column, parent: Column, share: float, child_leads: bool, leads: bool) -> float:
    """`share` of the child's values are the parent's. A column `leads` its table if it is first."""
    own, theirs = _stems(child.label), _stems(parent.label)
    particular, is_own_key = own - _GENERIC, child_leads and child.is_unique
    is_same = own == theirs and (bool(particular) or not is_own_key)
    of_table = _likeness(particular, _stems(parent.table.label)) * (leads or theirs <= _GENERIC)
    by_name = max(_likeness(particular, theirs - _GENERIC), of_table)
    # Small whole numbers are in every column, so they tell little.
    by_values = min(child.distinct / 4, 1) * (1.0 if child.sort == Sort.TEXT else 0.25)
    merit = by_name + by_values + 0.3 * is_same + 0.2 * of_table + 0.15 * leads
    merit += 0.2 * (bool(own & _GENERIC) and leads) + 0.15 * min(
        child.distinct / parent.distinct, 1
    )
    if not leads and not theirs & _GENERIC:  # the parent is no identifier
        merit -= 0.6 if share >= 0.8 else 1.4
    if is_own_key:
        is_for_own_table = _likeness(particular, _stems(child.table.label)) if particular else 1
        merit -= 0.25 + (0.3 if is_same else 0.7) * is_for_own_table
    if child.sort == Sort.NUMBER and _AMOUNTS.search(spaced(child.label)):
        merit -= 1
    merit *= min(share / 0.8, 1) ** (0.3 if is_same and theirs & _GENERIC - {"name"} else 1.5)
    is_unique = parent.distinct >= _NEARLY_UNIQUE * parent.filled
    return merit if is_unique else min(merit * 0.6, _SURE - 0.1) * (is_same and bool(particular))


def _stems(label: str) -> set[str]:
    """`custid` is `cust id`."""
    found = stems(spaced(label))
    parts = (
        [stem[:-2], "id"] if len(stem) > 2 and stem.endswith("id") else [stem] for stem in found
    )
    return {stem for own in parts for stem in own}


def _likeness(one: set[str], other: set[str]) -> float:
    """How far each has the other's words. A word may be cut short."""
    if not one or not other:
        return 0.0
    met = sum(max(_word_likeness(a, b) for b in other) for a in one)
    return (met / min(len(one), len(other)) + met / max(len(one), len(other))) / 2


def _word_likeness(one: str, other: str) -> float:
    if one.startswith(other) or other.startswith(one):
        return 1.0 if min(len(one), len(other)) > 2 or one == other else 0.6
    return 0.7 * (one[0] == other[0] and SequenceMatcher(None, one, other).ratio() >= 0.7)
