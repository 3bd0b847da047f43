"""The plans over one table that give a question's answer, where nothing else is known of it.

Many give it by chance, so an action is tried only where the question has a word that may ask
for it. The planner then learns from all that are left, and comes to favour what they share.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import combinations, product

from pyoxigraph import Variable

from engine.evaluation.values import plain_cell
from engine.facts.compute import values_of
from engine.facts.grow.grammar import Choice, Draft
from engine.facts.link.constants import UNSAID, Found, Linked
from engine.facts.link.view import View, label_stems
from graphs.semantic.computing import Query
from graphs.semantic.plans import Verb, graph_of
from graphs.semantic.structure import Function, Measure, Sign
from kb.rdf.terms import Sort, Term, number_of, sort_of
from kb.tables.numbers import amount_in
from kb.tables.schema import PLACE, Column
from kb.tables.source import Tables

Steps = tuple[Choice, ...]

_MOST_ROWS, _MOST_LINKS, _MOST_PAIRED = 1000, 10, 16
_CUES = {
    name: re.compile(rf"\b(?:{words})\b", re.IGNORECASE)
    for name, words in {
        "negation": r"not|no|\w+n't|other|besides?|except|without|never|but|aside|non|exclud\w+",
        "order": "than|over|under|above|below|before|after|least|most|between|since|prior|until|"
        "from|exceed\\w*|or (?:more|less|fewer|later|earlier|higher|lower|better)|top|through|past",
        "place": r"next|after\w*|below|follow\w*|before|above|previous\w*|prior|prece\w+|succe\w+|"
        "behind|ahead|under",
        "same": "same|equal|tied?|as many|as much|also|too",
        "than": "than|before|after|above|below|ahead|behind",
        "either": "or|and|between|both|than|combined|together|compared|over|vs",
        "end": r"first|last|top|bottom|final|1st|earli\w+|lat\w+|recent\w*|before|after|previous",
        "extreme": r"\w+est|\w+er|most|more|least|less|best|worst|top|first|last|max\w*|min\w*|"
        "recent\\w*|before|after|won|win",
        "frequent": "most|more|least|less|fewe\\w+|top|greate\\w+|large\\w+|highe\\w+|majority",
        "count": "how many|number|total|count|amount|how often",
        "distinct": "different|unique|distinct|types?|kinds?|separate",
        "sum": "total|sum|combined|altogether|together|how many|how much|number|amount",
        "mean": "average|mean",
        "spread": r"difference|more|less|fewer|\w+er|between|how long|apart|after|before",
        "repeated": "than|least|once|twice|multiple|only|times|exactly",
    }.items()
}


class Search:
    """`rows` is the table itself, as a column."""

    def __init__(self, view: View, tables: Tables, rows: Column, answers: Sequence[str]) -> None:
        self._view, self._tables, self._rows = view, tables, rows
        self._columns = [c for c in view.columns if c.table is rows.table and c.property]
        self._wanted = set(map(plain_cell, answers))
        amount = amount_in(answers[0]) if len(answers) == 1 else None
        self._number = amount.readings.get(".") if amount else None
        self._cues = {name for name, cue in _CUES.items() if cue.search(view.question)}
        self._terms = {column: self._by_row(column) for column in self._columns}
        self._labels = {column: self._labelled(column) for column in self._columns}
        self._targets = [c for c in self._columns if self._wanted <= {*self._labels[c].values()}]
        self._ordered = [c for c in self._columns if c.sort in (Sort.NUMBER, Sort.DATE)]
        self._numbers = [c for c in view.constants if c.found == Found.NUMBER and c.fit]

    def plans(self) -> Iterator[Steps]:
        """Each is likely to give the answer, but has not been run."""
        if self._rows.table.rows > _MOST_ROWS or not (self._targets or self._number is not None):
            return
        placed = self._by_row(Column(self._rows.table, PLACE, "", Sort.NUMBER, 0, 0))
        every = sorted(placed, key=lambda row: int(placed[row].value))
        for condition, matched in self._conditions(set(every)):
            rows = [row for row in every if row in matched]
            for shown, ending in self._endings(rows):
                only_repeats = (
                    condition[1:3] == (shown[1], Sign.EQUALS) and Verb.OR not in condition
                )
                if not only_repeats:
                    yield (Verb.SHOW, *shown, *condition, *ending, Verb.STOP)

    def _conditions(self, every: set[Term]) -> Iterator[tuple[Steps, set[Term]]]:
        yield (), every
        single = [(steps, self._matched(steps)) for steps in self._tests()]
        single = [(steps, rows) for steps, rows in single if rows and rows != every]
        yield from single
        for (one, first), (other, second) in combinations(single[: 2 * _MOST_PAIRED], 2):
            ends = [
                [step.constant.span for step in own if isinstance(step, Linked)]
                for own in (one, other)
            ]
            if not all(ends) or ends[0][0].meets(ends[1][0]) or Verb.LACKS in (one[0], other[0]):
                continue
            one, other = (one, other) if ends[0][0] < ends[1][0] else (other, one)
            if first & second not in (set(), first, second):
                yield (*one, *other), first & second
            if "either" in self._cues and one[:3] == other[:3] and one[0] is Verb.WHERE:
                yield (*one, Verb.OR, *other[1:]), first | second

    def _tests(self) -> Iterator[Steps]:
        named = self._named()
        for column, link in named:
            is_words = link.found == Found.WORDS
            yield Verb.WHERE, column, Sign.CONTAINS if is_words else Sign.EQUALS, link
        for column, link in named:
            if "negation" in self._cues:
                yield (
                    Verb.WHERE,
                    column,
                    Sign.OMITS if link.found == Found.WORDS else Sign.DIFFERS,
                    link,
                )
            if link.found != Found.WORDS:
                yield from self._beside(column, link)
        for column, link in product(self._ordered, self._view.constants):
            kind = Found.NUMBER if column.sort == Sort.NUMBER else Found.DATE
            if "order" in self._cues and link.found == kind and link.fit:
                yield from ((Verb.WHERE, column, sign, link) for sign in Sign if sign.is_order)
        said = {word.stem for word in self._view.words}
        for column in (c for c in self._columns if said.intersection(label_stems(c.label))):
            yield Verb.THROUGH, column
            zeros = [c for c in self._view.constants if not c.fit and c.constant.label == "0"]
            sign = Sign.EQUALS if "negation" in self._cues else Sign.MORE
            yield from ((Verb.WHERE, column, sign, z) for z in zeros if column.sort == Sort.NUMBER)
            yield from [(Verb.LACKS, Verb.THROUGH, column)] * ("negation" in self._cues)

    def _named(self) -> list[tuple[Column, Linked]]:
        cells = [(c.column, c) for c in self._view.constants if c.column in self._columns]
        cells = [(column, c) for column, c in cells if column and c.found != Found.UNSAID]
        for column, link in product(self._ordered, self._view.constants):
            kind = Found.NUMBER if column.sort == Sort.NUMBER else Found.DATE
            if link.found == kind and link.constant.span != UNSAID:
                steps = (Verb.WHERE, column, Sign.EQUALS, link)
                cells += [(column, link)] if self._matched(steps) else []
        cells.sort(key=lambda pair: pair[1].fit, reverse=True)
        return [(column, link) for column, link in cells[:_MOST_LINKS] if column]

    def _beside(self, column: Column, link: Linked) -> Iterator[Steps]:
        """The conditions that take one row as their mark."""
        if "place" in self._cues:
            yield from (
                (v, column, link) for v in (Verb.NEXT, Verb.PREVIOUS, Verb.AFTER, Verb.BEFORE)
            )
        for other in (other for other in self._columns if other is not column):
            mark = (Verb.WHERE, column, Sign.EQUALS, link, Verb.STOP)
            inner = (Verb.INNER, Verb.SHOW, Function.PLAIN, other, *mark)
            if "same" in self._cues:
                yield Verb.WHERE, other, Sign.EQUALS, *inner, Verb.WHERE, column, Sign.DIFFERS, link
            if "than" in self._cues and other in self._ordered and link.column:
                yield from ((Verb.WHERE, other, sign, *inner) for sign in (Sign.LESS, Sign.MORE))

    def _endings(self, rows: list[Term]) -> Iterator[tuple[Steps, Steps]]:
        yield from ((shown, ()) for shown in self._functions(rows))
        for target in self._targets:
            labels = {row: self._labels[target][row] for row in rows if row in self._labels[target]}
            found, shown = set(labels.values()), (Function.PLAIN, target)
            if found == self._wanted:
                yield shown, ()
            elif found > self._wanted:
                for ending in (*self._orders(labels), *self._groups(labels)):
                    is_own = ending[1:] == shown  # the largest of a column is its greatest value
                    extreme = Function.MOST if ending[0] is Verb.LARGEST else Function.LEAST
                    yield ((extreme, target), ()) if is_own else (shown, ending)

    def _functions(self, rows: list[Term]) -> Iterator[Steps]:
        if "count" in self._cues and len(rows) == self._number:
            yield Function.COUNT, self._rows
        for column in self._columns if self._number is not None else ():
            terms = [self._terms[column][row] for row in rows if row in self._terms[column]]
            is_said = "distinct" in self._cues or len(set(terms)) < len(terms)
            if "count" in self._cues and is_said and len(set(terms)) == self._number:
                yield Function.COUNT, column
            numbers = [n for n in map(number_of, terms) if n is not None]
            if column.sort == Sort.NUMBER and len(numbers) > 1:
                total = sum(numbers, Decimal())
                results = {Function.SUM: total, Function.MEAN: total / len(numbers)}
                results[Function.SPREAD] = max(numbers) - min(numbers)
                cued = (f for f in results if f.name.lower() in self._cues)
                yield from ((f, column) for f in cued if results[f] == self._number)

    def _orders(self, labels: dict[Term, str]) -> Iterator[Steps]:
        ends = {Verb.FIRST: [*labels.values()], Verb.LAST: [*labels.values()][::-1]}
        top = [
            (Verb.TOP, n)
            for n in self._numbers
            if n.constant.values[0].value == str(len(self._wanted))
        ]
        kept: list[Steps] = [()] if len(self._wanted) == 1 else list(top)
        for (verb, own), limit in product(ends.items(), kept if "end" in self._cues else ()):
            yield from [(verb, *limit)] * (set(own[: len(self._wanted)]) == self._wanted)
        for column in self._ordered if "extreme" in self._cues else ():
            terms = {r: t for r, t in self._terms[column].items() if sort_of(t) == column.sort}
            ranks = [(_rank(terms[row]), label) for row, label in labels.items() if row in terms]
            yield from ((verb, Function.PLAIN, column) for verb in self._extremes(ranks))

    def _groups(self, labels: dict[Term, str]) -> Iterator[Steps]:
        counts = Counter(labels.values())
        if len(counts) == len(labels):
            return
        if "frequent" in self._cues:
            verbs = self._extremes([(n, label) for label, n in counts.items()])
            yield from ((verb, Function.COUNT, self._rows) for verb in verbs)
        small = (
            c for c in self._view.constants if c.found == Found.NUMBER and c.constant.label != "0"
        )
        for link in small if "repeated" in self._cues else ():
            limit = Decimal(link.constant.values[0].value)
            tests = {
                Sign.MORE: limit.__lt__,
                Sign.AT_LEAST: limit.__le__,
                Sign.EQUALS: limit.__eq__,
            }
            for sign, passes in tests.items():
                if {label for label, n in counts.items() if passes(Decimal(n))} == self._wanted:
                    yield Verb.HAVING, Function.COUNT, self._rows, sign, link

    def _extremes(self, ranks: Sequence[tuple[Decimal | int | str, str]]) -> Iterator[Verb]:
        for verb, pick in ((Verb.LARGEST, max), (Verb.SMALLEST, min)) if ranks else ():
            if {label for rank, label in ranks if rank == pick(ranks)[0]} == self._wanted:
                yield verb

    def _matched(self, condition: Steps) -> set[Term]:
        plan = Draft((Verb.SHOW, Function.PLAIN, self._rows, *condition, Verb.STOP)).plan
        query = Query(graph_of(plan, self._view.keys)).exported()
        return {term for row in self._tables.facts.backend.select(query) for term in row.values()}

    def _by_row(self, column: Column) -> dict[Term, Term]:
        query = f"SELECT * WHERE {{ ?row a {column.table.iri} ; {column.property} ?value }}"
        return {row["row"]: row["value"] for row in self._tables.facts.backend.select(query)}

    def _labelled(self, column: Column) -> dict[Term, str]:
        terms = self._terms[column]
        values = values_of(Measure(Variable("x"), column), [*terms.values()], self._tables.facts)
        return {row: plain_cell(value.label) for row, value in zip(terms, values, strict=True)}


def plausibility(steps: Steps, view: View) -> float:
    """It rises with the words that a plan accounts for, and falls with its length."""
    labels = {
        stem for c in steps if isinstance(c, Column) and c.property for stem in label_stems(c.label)
    }
    links = [step for step in steps if isinstance(step, Linked)]
    merit = -0.3 * sum(isinstance(step, Verb) for step in steps)
    for word in (word for word in view.words if not word.is_stop):
        fits = [0.6 + link.fit for link in links if link.constant.span.holds(word.span)]
        merit += max([*fits, 0.8 * (word.stem in labels)])
    return merit


def _rank(term: Term) -> Decimal | str:
    number = number_of(term)
    return term.value if number is None else number
