"""Sees a plain RDF graph as tables: one for each class, with its properties as the columns."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

from pyoxigraph import Literal, NamedNode

from kb.rdf.knowledge_base import Facts
from kb.rdf.terms import RDFS, Sort, Term, local_name, sort_of
from kb.rdf.vocabulary import TYPE
from kb.tables.schema import Cell, Column, Described, Key, Table, Value
from kb.text.words import words

_SUBCLASS = NamedNode(RDFS + "subClassOf")
_SAMPLE, _NEARLY_ALL, _SOME = 200, 0.9, 0.05


def classes_of(facts: Facts, most_triples: int) -> tuple[list[Described], list[Key]]:
    """A Wikibase has none, since its classes are too many and too loosely given."""
    beyond = f"SELECT ?s WHERE {{ ?s ?p ?o }} OFFSET {most_triples} LIMIT 1"
    if facts.vocabulary.memberships != [TYPE] or facts.backend.select(beyond):
        return [], []
    return _Graph(facts).tables()


class _Graph:
    def __init__(self, facts: Facts) -> None:
        self._facts = facts
        self._about: dict[Term, dict[NamedNode, list[Value]]] = defaultdict(dict)
        rows = (row for row in facts.backend.scan("SELECT * WHERE { ?s ?p ?o }") if len(row) == 3)
        for row in sorted(rows, key=lambda row: (row["s"].value, row["p"].value, row["o"].value)):
            if isinstance(row["p"], NamedNode) and isinstance(row["o"], Value):
                self._about[row["s"]].setdefault(row["p"], []).append(row["o"])
        self._members: dict[NamedNode, dict[Term, None]] = defaultdict(dict)
        self._parents: set[NamedNode] = set()
        for thing, stated in list(self._about.items()):
            own = stated.get(TYPE, [])
            for class_ in filter(facts.vocabulary.is_own, self._with_those_above(own)):
                self._members[class_][thing] = None
                self._parents |= set() if class_ in own else {class_}

    def tables(self) -> tuple[list[Described], list[Key]]:
        cells = {class_: self._cells(class_) for class_ in sorted(self._members, key=str)}
        cells = {class_: own for class_, own in cells.items() if not self._has_unread_names(own)}
        keys = []
        for own in cells.values():
            for link in [column for column in own if column.property and column.sort == Sort.THING]:
                held = {cell.value for cell in own[link]}
                for class_, theirs in cells.items():
                    if len(held & self._members[class_].keys()) >= _SOME * len(held):
                        keys.append(self._key(link, [*own], [*theirs]))
                if any(key.link == link.property and key.child in own for key in keys):
                    del own[link]
        described = [Described(next(iter(own)).table, own) for own in cells.values()]
        kept = {column for own in cells.values() for column in own}
        return described, [key for key in keys if key.child in kept]

    def _has_unread_names(self, columns: Iterable[Column]) -> bool:
        """Whether its things are named by their IRIs alone, so that no column could show them."""
        rows, *others = columns
        sample = list(islice(self._members[rows.table.iri], _SAMPLE))
        labels = self._facts.vocabulary.names
        if any(c.names_row for c in others) or any(p in self._about[sample[0]] for p in labels):
            return False
        names = (local_name(thing) for thing in sample if isinstance(thing, NamedNode))
        return _nearly_all(not any(map(str.isdigit, name)) for name in names)

    def _with_those_above(self, classes: Iterable[Value]) -> list[NamedNode]:
        found = [class_ for class_ in classes if isinstance(class_, NamedNode)]
        for class_ in found:
            above = self._about.get(class_, {}).get(_SUBCLASS, [])
            found += (new for new in above if isinstance(new, NamedNode) and new not in found)
        return found

    def _cells(self, class_: NamedNode) -> dict[Column, list[Cell]]:
        members, vocabulary = self._members[class_], self._facts.vocabulary
        counts: dict[NamedNode, Counter[Value]] = defaultdict(Counter)
        filled = Counter[NamedNode]()
        for thing in members:
            for property, values in self._about[thing].items():
                counts[property].update(values)
                filled[property] += 1
        names = self._facts.names([class_, *counts])
        table = Table(
            class_, names[class_][0], len(members), has_subclasses=class_ in self._parents
        )
        stated = [p for p in counts if p != TYPE and vocabulary.parse(p)]
        labels = {p: names[p][0] for p in stated}
        naming = self._naming(
            table, labels, next((p for p in vocabulary.names if p in counts), None)
        )
        cells: dict[Column, list[Cell]] = {Column.of_rows(table): []}
        for property, label in (naming | labels).items():
            own = counts[property]
            sorts = Counter(sort_of(value) for value in own)
            [(sort, _)] = sorts.most_common(1)
            column = Column(table, property, label, sort, filled[property], len(own))
            column = replace(
                column,
                is_unique=len(own) == own.total(),
                is_mixed=len(sorts) > 1,
                names_row=property in naming,
            )
            called = self._facts.names(own)
            cells[column] = [Cell(column, value, called[value][0], n) for value, n in own.items()]
        return cells

    def _naming(
        self, table: Table, labels: dict[NamedNode, str], label: NamedNode | None
    ) -> dict[NamedNode, str]:
        """The properties that say what a thing is called, with what each is called in turn."""
        named = {p: text for p, text in labels.items() if text.lower() == "name"}
        if label is None:
            return named
        sample = [self._about[thing] for thing in islice(self._members[table.iri], _SAMPLE)]
        sample = [stated for stated in sample if label in stated]
        for property, text in labels.items():
            if _nearly_all(_meet(own.get(property), own[label]) for own in sample):
                return {property: text}
        if _nearly_all(_is_made_up(own, label, table) for own in sample):
            return {}
        return {label: "label" if named else "name"} | named

    def _key(self, link: Column, own: Sequence[Column], theirs: Sequence[Column]) -> Key:
        """A link that only repeats the equality of two columns is those columns' key."""
        assert link.property
        things = (self._about[thing] for thing in self._members[link.table.iri])
        linked = (
            (at, self._about.get(to, {})) for at in things for to in at.get(link.property, ())
        )
        pairs = list(islice(linked, _SAMPLE))
        for parent in (column for column in theirs if column.is_unique and column.property):
            for child in sorted(own, key=lambda column: column.label not in link.label):
                ends = (child.property, parent.property)
                if child.sort != Sort.THING and all(
                    _meet(one.get(ends[0] or TYPE), other.get(ends[1] or TYPE))
                    for one, other in pairs
                ):
                    return Key(child, parent, link.property)
        return Key(link, theirs[0])


def _is_made_up(stated: dict[NamedNode, list[Value]], label: NamedNode, table: Table) -> bool:
    """A label such as "rating 13" is only the class and a number or some of the thing's values."""
    said, class_ = words(stated[label][0].value), words(table.label)
    values = {w for p, own in stated.items() if p != label for v in own for w in words(v.value)}
    rest = said[len(class_) :]
    return said[: len(class_)] == class_ and all(word.isdigit() or word in values for word in rest)


def _meet(one: Sequence[Value] | None, other: Sequence[Value] | None) -> bool:
    texts = ({v.value.strip() for v in own or () if isinstance(v, Literal)} for own in (one, other))
    return bool(set.intersection(*texts))


def _nearly_all(truths: Iterator[bool]) -> bool:
    counts = Counter(truths)
    return counts[True] >= _NEARLY_ALL * counts.total() > 0
