"""Names to categories, from the user's own copy of NELL."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from kb.concepts.lexicon import Concept
from kb.errors import InputError
from kb.readers.jsonl import numbered_lines
from kb.text.names import Span, name_key, proper_names

_LIKELY = 0.9  # KT-NET's threshold for a belief
_ENTITY = re.compile(r"concept[:_]([a-z0-9]+)[:_](.+)")


@dataclass
class Nell:
    categories: dict[str, list[str]] = field(default_factory=dict)  # by name key
    relations: dict[str, list[tuple[str, str]]] = field(default_factory=dict)  # among categories

    def annotate(self, text: str) -> Iterator[tuple[Span, list[Concept]]]:
        """A short name takes the categories of a longer one that it ends."""
        keys = {span: name_key(span.of(text)) for span in proper_names(text)}
        known = [key for key in dict.fromkeys(keys.values()) if key in self.categories]
        for span, key in keys.items():
            full = next((longer for longer in known if longer.endswith(f" {key}")), key)
            if found := self.categories.get(full):
                yield span, [Concept(category, category) for category in found]

    def related(self, concept: Concept) -> Iterable[tuple[str, str]]:
        return self.relations.get(concept.label, ())


def read_nell(paths: Iterable[Path]) -> Nell:
    """Takes NELL's `.esv.csv`, name and concept pairs, or NELL-995's triples."""
    categories: dict[str, set[str]] = {}
    triples: set[tuple[str, str, str]] = set()
    for path in paths:
        found = False
        for subject, relation, value in _beliefs(path):
            named, other, found = _ENTITY.fullmatch(subject), _ENTITY.fullmatch(value), True
            if relation == "generalizations":
                key = name_key(named[2] if named else subject)
                categories.setdefault(key, set()).add(value.removeprefix("concept:"))
            elif named and other:
                triples.add((named[1], relation.removeprefix("concept:"), other[1]))
                for entity in (named, other):
                    categories.setdefault(name_key(entity[2]), set()).add(entity[1])
        if not found:
            raise InputError(f"{path}: no NELL beliefs in it; its columns must be set off by tabs")
    nell = Nell({key: sorted(found) for key, found in categories.items() if key})
    triples |= {(a, "shares members with", b) for c in categories.values() for a in c for b in c}
    for subject, relation, value in sorted(triples):
        nell.relations.setdefault(subject, []).append((relation, value))
    return nell


def _beliefs(path: Path) -> Iterator[tuple[str, str, str]]:
    for number, line in numbered_lines(path):
        cells = line.decode(errors="replace").rstrip("\r\n").split("\t")
        if len(cells) >= 5 and cells[0].startswith("concept:"):
            try:
                is_likely = float(cells[4]) >= _LIKELY
            except ValueError as error:
                raise InputError(f"{path}, line {number}: no probability in column 5") from error
            yield from [(cells[0], cells[1], cells[2])] * is_likely
        elif len(cells) == 3 and all(map(_ENTITY.fullmatch, cells[::2])):
            yield cells[0], cells[1], cells[2]
        elif len(cells) in (2, 3) and cells[1].startswith("concept:"):
            yield cells[0], "generalizations", cells[1]
