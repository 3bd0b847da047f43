"""Wikibase's vocabulary: statements, qualifiers, ranks and date precision."""

import re

from pyoxigraph import NamedNode, Variable

from kb.rdf.backend import SparqlBackend
from kb.rdf.terms import Term
from kb.rdf.vocabulary import PlainRdf, Role

WIKIDATA = "http://www.wikidata.org/"
_ONTOLOGY = "http://wikiba.se/ontology#"
_FOLDERS = {
    Role.DIRECT: "prop/direct/",
    Role.STATEMENT: "prop/",
    Role.VALUE: "prop/statement/",
    Role.QUALIFIER: "prop/qualifier/",
}
_ROLES = {folder: role for role, folder in _FOLDERS.items()}
_UNKNOWN = "/.well-known/genid/"
_EXPORT_DETAILS = re.compile(
    r"http://(wikiba\.se/|www\.w3\.org/ns/prov#|creativecommons\.org/ns#|schema\.org/"
    r"(description|about|version|softwareVersion|dateModified|inLanguage|isPartOf)$)"
)
# Wikidata's own numbering. Another Wikibase has no classes or years until it shares it.
_INSTANCE_OF, _OCCUPATION, _SUBCLASS_OF = "P31", "P106", "P279"
_PERIOD = {"when": "P585", "start": "P580", "end": "P582"}


class Wikibase(PlainRdf):
    """Predicates from outside the Wikibase are read as plain RDF, so one index can hold both."""

    def __init__(self, base: str = WIKIDATA) -> None:
        super().__init__()
        self._base, self._entities = base, f"{base}entity/"
        self._predicate = re.compile(rf"{re.escape(base)}(prop/(?:\w+/)?)(P\d+)")
        short = {"wdt": Role.DIRECT, "p": Role.STATEMENT, "ps": Role.VALUE, "pq": Role.QUALIFIER}
        own = {name: base + _FOLDERS[role] for name, role in short.items()}
        self.prefixes = {"wd": self._entities, **own, "wikibase": _ONTOLOGY, **self.prefixes}
        self.period = {name: NamedNode(self._entities + p) for name, p in _PERIOD.items()}
        self.memberships[:0] = (NamedNode(self._entities + p) for p in (_INSTANCE_OF, _OCCUPATION))

    def parse(self, predicate: NamedNode) -> tuple[NamedNode, Role] | None:
        if (match := self._predicate.fullmatch(predicate.value)) and match[1] in _ROLES:
            return NamedNode(self._entities + match[2]), _ROLES[match[1]]
        if predicate.value.startswith(self._base) or _EXPORT_DETAILS.match(predicate.value):
            return None
        return super().parse(predicate)

    def predicate(self, property: NamedNode, role: Role) -> NamedNode:
        if self.is_plain(property):
            return property
        return NamedNode(self._base + _FOLDERS[role] + property.value.removeprefix(self._entities))

    def is_plain(self, property: NamedNode) -> bool:
        return not property.value.startswith(self._entities)

    def is_unknown(self, term: Term) -> bool:
        if isinstance(term, NamedNode):
            return _UNKNOWN in term.value or term.value.startswith(_ONTOLOGY)
        return super().is_unknown(term)

    def known(self, value: Variable) -> str:
        return f'FILTER(!isBlank({value}) && !CONTAINS(STR({value}), "{_UNKNOWN}"))'

    def superclass_path(self, membership: NamedNode) -> str:
        is_plain = self.is_plain(membership)
        return super().superclass_path(membership) if is_plain else f"wdt:{_SUBCLASS_OF}*"

    def only_qualifiers(self, predicate: str) -> str:
        return f'FILTER(STRSTARTS(STR({predicate}), "{self.prefixes["pq"]}P"))'

    def valid(self, statement: Variable) -> list[str]:
        return [f"FILTER NOT EXISTS {{ {statement} wikibase:rank wikibase:DeprecatedRank }}"]

    def precision_query(self, subject: Term, predicate: NamedNode, date: Term) -> str | None:
        match = self._predicate.fullmatch(predicate.value)
        if not match or not isinstance(subject, NamedNode):
            return None
        role, number = _ROLES[match[1]], match[2]
        folder = _FOLDERS[Role.QUALIFIER if role == Role.QUALIFIER else Role.VALUE]
        path = (
            f"{f'p:{number}/' if role == Role.DIRECT else ''}<{self._base}{folder}value/{number}>"
        )
        return (
            f"SELECT ((?precision - 8) AS ?parts) WHERE {{ {self.write(subject)} {path} ?node . "
            f"?node wikibase:timeValue ?time ; wikibase:timePrecision ?precision . "
            f"FILTER(?time = {self.write(date)}) }}"
        )


def detect_vocabulary(backend: SparqlBackend) -> PlainRdf:
    """A Wikibase declares its properties; an extract of one at least uses them."""
    declared = f"SELECT ?p WHERE {{ ?property <{_ONTOLOGY}directClaim> ?p }} LIMIT 1"
    for query in (
        declared,
        "SELECT DISTINCT ?p WHERE { { SELECT ?p WHERE { ?s ?p ?o } LIMIT 5000 } }",
    ):
        for row in backend.select(query):
            if match := re.fullmatch(
                r"(.*/)prop/direct/P\d+", row["p"].value if "p" in row else ""
            ):
                return Wikibase(match[1])
    return PlainRdf()
