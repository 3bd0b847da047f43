"""Makes a plain RDF graph of a generated spreadsheet, as an organisation would model it."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import date
from pathlib import Path
from random import Random
from typing import Any

from pyoxigraph import Literal, NamedNode, Triple, serialize

from engine.training.planner.generators.sheets import NATIONALITIES, Field, Sheet, one_of
from kb.rdf.terms import RDFS, XSD
from kb.rdf.vocabulary import TYPE

_LABEL, _SUBCLASS = NamedNode(RDFS + "label"), NamedNode(RDFS + "subClassOf")
_HOLDERS = "Kit|Portfolio|Package|Shipment|Watch list|Programme|Collection|Batch"


def as_graph(sheet: Sheet, path: Path, random: Random) -> Sheet:
    """Writes the graph. The sheet that is returned names its classes and properties in SQL."""
    graph = _Graph(sheet, random)
    amounts = [graph.amount(field) for field in sheet.amounts]
    kinds = [own for field in sheet.kinds for own in graph.kind(field)]
    kinds += [graph.holder()] if random.random() < 0.5 else []
    day = sheet.day and graph.stated(sheet.day)
    path.parent.mkdir(parents=True, exist_ok=True)
    serialize(dict.fromkeys(graph.triples), path)
    main, *joined = graph.classes
    name = replace(sheet.name, column=f"`{main}`.`name`")
    return replace(
        sheet, file=main, name=name, kinds=kinds, amounts=amounts, day=day, joined=joined
    )


class _Graph:
    def __init__(self, sheet: Sheet, random: Random) -> None:
        self.triples: list[Triple] = []
        self.classes: dict[str, None] = {}
        self._random, self._nodes = random, dict[tuple[str, object], NamedNode]()
        self._main, self._one = sheet.one.title(), sheet.one
        self._rows = self._things(self._main, sheet.name.values)
        if random.random() < 0.3:
            above = self._named("class", one_of("Resource|Entity|Record|Agent", random))
            self.triples.append(Triple(self._named("class", self._main), _SUBCLASS, above))

    def stated(self, field: Field) -> Field:
        return self._link(self._main, self._rows, field, map(_literal, field.values))

    def amount(self, field: Field) -> Field:
        """Money is often a thing of its own, with a number and a currency."""
        if "money" not in field.said or self._random.random() < 0.4:
            return self.stated(field)
        sums = self._things(field.label, [f"{value} EUR" for value in field.values])
        self._link(self._main, self._rows, field, sums)
        self._state(sums, "currency", [Literal("EUR")] * len(sums))
        number = one_of("amount|value|numeric value", self._random)
        self._state(sums, number, map(_literal, field.values))
        return replace(field, column=f"`{field.label}`.`{number}`")

    def kind(self, field: Field) -> list[Field]:
        """A firm or a person may have a country, which is then a way to pick the rows too."""
        if isinstance(field.values[0], int) or self._random.random() < 0.2:
            return [self.stated(field)]
        things = self._things(field.label, field.values)
        near = self._link(self._main, self._rows, field, things)
        is_noun = field.label.split()[-1].lower() not in ("by", "to", "from", "name")
        if field.said["values"] not in ("firms", "people") or not is_noun:
            return [near]
        homes = {name: self._random.choice([*NATIONALITIES]) for name in field.values}
        countries, role = [homes[name] for name in field.values], field.label.lower()
        label = one_of("country|address country|based in|home country", self._random)
        is_thing = self._random.random() < 0.5
        values = [self._named("place", c) if is_thing else Literal(c) for c in countries]
        self._state(things, label, values)
        said = {
            "values": "countries",
            "with": f"whose {role} is in {{}}|from a {role} in {{}}|with {role}s based in {{}}",
            "by_nationality": f"from a {{}} {role}|with a {{}} {role}|from {{}} {role}s",
            "whose": f"In which country is the {role} of {{}}",
        }
        return [
            near,
            Field(f"{field.label} country", said, countries, f"`{field.label}`.`{label}`"),
        ]

    def holder(self) -> Field:
        """Things that have rows in them, at times by way of a line that has a quantity."""
        label = one_of(_HOLDERS, self._random)
        pool = [f"{word} {self._random.randrange(10, 99)}" for word in ("Nova", "Atlas", "Echo")]
        names = self._random.choices([*pool, "Zenith", "Polaris"], k=len(self._rows))
        holders, link = self._things(label, names), one_of("has|includes|contains", self._random)
        if self._random.random() < 0.5:
            line = f"{label} {one_of('line|entry|part|position', self._random)}"
            lines = self._things(line, [f"L{n + 100}" for n in range(len(names))])
            self._state(holders, f"{link} {line.lower()}", lines)
            self._state(lines, "share", (Literal(self._random.randint(1, 9)) for _ in lines))
            holders = lines
        self._state(holders, f"{link} {self._one}", self._rows)
        said = {
            "values": "holders",
            "with": f"in {{}}|included in {{}}|in the {{}} {label.lower()}",
        }
        return Field(label, said, names, f"`{label}`.`name`")

    def _link(
        self, class_: str, things: list[NamedNode], field: Field, values: Iterable[Any]
    ) -> Field:
        label = one_of("{}|{}|has {}", self._random).format(field.label.lower())
        self._state(things, label, values)
        return replace(field, column=f"`{class_}`.`{label}`")

    def _state(self, things: list[NamedNode], label: str, values: Iterable[Any]) -> None:
        property = self._named("property", label)
        self.triples += (Triple(s, property, o) for s, o in zip(things, values, strict=True))

    def _things(self, class_: str, names: Iterable[str]) -> list[NamedNode]:
        self.classes[class_] = None
        things = [self._named(class_, name) for name in names]
        self.triples += [Triple(thing, TYPE, self._named("class", class_)) for thing in things]
        return things

    def _named(self, kind: str, label: str) -> NamedNode:
        new = NamedNode(f"https://example.org/n{len(self._nodes)}")
        node = self._nodes.setdefault((kind, label), new)
        self.triples.append(Triple(node, _LABEL, Literal(label)))
        return node


def _literal(value: str | int | date) -> Literal:
    if isinstance(value, date):
        return Literal(value.isoformat(), datatype=NamedNode(XSD + "date"))
    return Literal(value)
