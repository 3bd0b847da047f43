"""What a graph's things are called, and how to gather that from the graph."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, Protocol

from pyoxigraph import Literal, NamedNode

from kb.rdf.backend import SparqlBackend
from kb.rdf.terms import Sort, Term, sort_of
from kb.rdf.vocabulary import PlainRdf, Role

_LONGEST_VALUE = 80  # characters; longer text describes a thing and does not name one
_LANGUAGES = ("en", "mul", "")  # the best first


class Named(NamedTuple):
    """A thing or a literal that a question may mention. Its label is its first name."""

    term: NamedNode | Literal
    names: tuple[str, ...]
    incoming: int = 0
    outgoing: int = 0
    members: int = 0  # how many facts use it as a class


class NameSource(Protocol):
    def called(self, phrases: Sequence[str]) -> dict[str, list[Named]]:
        """For each phrase, the best-known things with that name, or with it in a name."""

    def known(self, phrases: Iterable[str]) -> set[str]:
        """Those that are some thing's whole name. None, where finding out would be costly."""


class Name(NamedTuple):
    rank: tuple[int, ...]
    text: str


def ranked_name(vocabulary: PlainRdf, predicate: Term, value: Term) -> Name | None:
    if not isinstance(value, Literal) or not value.value.strip():
        return None
    language = (value.language or "").partition("-")[0]
    place = _LANGUAGES.index(language) if language in _LANGUAGES else len(_LANGUAGES)
    order = list[Term]([*vocabulary.names, *vocabulary.aliases]).index(predicate)
    is_alias = order >= len(vocabulary.names)
    return Name(
        (place == len(_LANGUAGES), is_alias, order, place, "-" in (value.language or "")),
        value.value,
    )


def best_names(names: Iterable[Name]) -> tuple[str, ...]:
    """The English ones, label first. Another language serves only where there are none."""
    ordered = sorted(names)
    return tuple(dict.fromkeys(name.text for name in ordered if name.rank[0] == ordered[0].rank[0]))


def gather_names(backend: SparqlBackend, vocabulary: PlainRdf) -> Iterator[Named]:
    """Everything that takes part in a fact, under its labels or else its local name."""
    names: dict[Term, list[Name]] = {}
    incoming, outgoing, members = Counter[Term](), Counter[Term](), Counter[Term]()
    for predicate in [
        row.get("p") for row in backend.scan("SELECT DISTINCT ?p WHERE { ?s ?p ?o }")
    ]:
        if not isinstance(predicate, NamedNode):
            continue
        property, role = vocabulary.parse(predicate) or (predicate, None)
        if predicate in vocabulary.names or predicate in vocabulary.aliases:
            for subject, value in _pairs(backend, predicate):
                if name := ranked_name(vocabulary, predicate, value):
                    names.setdefault(subject, []).append(name)
        elif role in (Role.DIRECT, Role.QUALIFIER):
            for subject, value in _pairs(backend, predicate):
                if vocabulary.is_unknown(value):
                    continue
                outgoing[subject] += role == Role.DIRECT
                if isinstance(value, NamedNode) or (
                    vocabulary.is_plain(property) and _names(value)
                ):
                    incoming[value] += 1
                if role == Role.DIRECT and property in vocabulary.memberships:
                    members[value] += 1
    for term in dict.fromkeys([*names, *incoming, *+outgoing]):
        if isinstance(term, Literal):
            yield Named(term, (term.value,), incoming[term])
        elif isinstance(term, NamedNode) and (term in names or vocabulary.is_plain(term)):
            called = best_names(names.get(term, ())) or (vocabulary.default_label(term),)
            yield Named(term, called, incoming[term], outgoing[term], members[term])


def _pairs(backend: SparqlBackend, predicate: NamedNode) -> Iterator[tuple[Term, Term]]:
    rows = backend.scan(f"SELECT ?s ?o WHERE {{ ?s {predicate} ?o }}")
    return ((row["s"], row["o"]) for row in rows if len(row) == 2)


def _names(value: Term) -> bool:
    return sort_of(value) == Sort.TEXT and 0 < len(value.value) <= _LONGEST_VALUE
