"""One RDF graph as the parser sees it: a backend, its vocabulary, and its names."""

from collections.abc import Iterable, Sequence
from copy import copy

from pyoxigraph import NamedNode

from kb.rdf.backend import Row, SparqlBackend, TooManyRows
from kb.rdf.name_index import NameIndex
from kb.rdf.names import Name, NameSource, best_names, gather_names, ranked_name
from kb.rdf.terms import Term, with_prefixes
from kb.rdf.vocabulary import PlainRdf, Role
from kb.rdf.wikibase import detect_vocabulary

_REMEMBERED, _NODES_PER_QUERY = 50_000, 250


class Facts:
    """Queries in few requests, with the vocabulary's prefixes declared."""

    def __init__(self, backend: SparqlBackend, vocabulary: PlainRdf) -> None:
        self.backend, self.vocabulary = backend, vocabulary
        self._names: dict[NamedNode, tuple[str, ...]] = {}
        self._above: dict[NamedNode, set[Term]] = {}

    def select_each(self, queries: Sequence[str]) -> list[list[Row]]:
        """The rows of each query. No query may use the variable `?part`."""
        results: list[list[Row]] = [[] for _ in queries]
        parts = [f"{{ {{ {query} }} BIND({n} AS ?part) }}" for n, query in enumerate(queries)]
        for start in range(0, len(parts), self.backend.batch):
            for row in self._union(parts[start : start + self.backend.batch]):
                results[int(row.pop("part").value)].append(row)
        return results

    def names(self, terms: Iterable[Term]) -> dict[Term, tuple[str, ...]]:
        """Each term's names, its label first. A literal is its own name."""
        if len(self._names) > _REMEMBERED:
            self._names.clear()
        wanted = list(dict.fromkeys(terms))
        self._fetch([t for t in wanted if isinstance(t, NamedNode) and t not in self._names])
        return {t: self._names[t] if isinstance(t, NamedNode) else (t.value,) for t in wanted}

    def classes(self, terms: Iterable[Term]) -> dict[Term, list[Term]]:
        """The classes of each thing that has any, in the same order from every engine."""
        vocabulary, found = self.vocabulary, dict[Term, list[Term]]()
        nodes = (term for term in dict.fromkeys(terms) if isinstance(term, NamedNode))
        things = " ".join(map(vocabulary.write, nodes))
        predicates = [vocabulary.predicate(p, Role.DIRECT) for p in vocabulary.memberships]
        queries = [
            f"SELECT ?at ?class WHERE {{ VALUES ?at {{ {things} }} ?at {p} ?class }}"
            for p in predicates
        ]
        for rows in self.select_each(queries if things else []):
            whole = (row for row in rows if len(row) == 2)
            for row in sorted(whole, key=lambda row: (len(row["class"].value), row["class"].value)):
                found.setdefault(row["at"], []).append(row["class"])
        return found

    def superclasses(self, classes: Iterable[Term], membership: NamedNode) -> dict[Term, set[Term]]:
        """Each class, with every class that it is a kind of."""
        if len(self._above) > _REMEMBERED:
            self._above.clear()
        wanted = [term for term in dict.fromkeys(classes) if isinstance(term, NamedNode)]
        new, path = (
            [c for c in wanted if c not in self._above],
            self.vocabulary.superclass_path(membership),
        )
        queries = [
            f"SELECT DISTINCT ?above WHERE {{ {class_} {path} ?above }} LIMIT 200" for class_ in new
        ]
        for class_, rows in zip(new, self.select_each(queries), strict=True):
            self._above[class_] = {class_, *(row["above"] for row in rows if row)}
        return {class_: self._above[class_] for class_ in wanted}

    def _union(self, parts: list[str]) -> list[Row]:
        union = "\nUNION ".join(parts)
        query = with_prefixes(f"SELECT * WHERE {{\n{union}\n}}", self.vocabulary.prefixes)
        try:
            return self.backend.select(query)
        except TooManyRows:
            if not (half := len(parts) // 2):
                raise
            return self._union(parts[:half]) + self._union(parts[half:])

    def _fetch(self, nodes: list[NamedNode]) -> None:
        vocabulary, found = self.vocabulary, dict[Term, list[Name]]()
        predicates = [*vocabulary.names, *vocabulary.aliases]
        # Wikidata has hundreds of languages for each thing, so the others are a second resort.
        for languages in (
            'FILTER(LANG(?name) IN ("", "mul") || LANGMATCHES(LANG(?name), "en"))',
            "",
        ):
            left = [node for node in nodes if node not in found]
            for start in range(0, len(left), _NODES_PER_QUERY):
                values = " ".join(map(vocabulary.write, left[start : start + _NODES_PER_QUERY]))
                queries = [
                    f"SELECT ?node ?name WHERE {{ VALUES ?node {{ {values} }} "
                    f"?node {p} ?name {languages} }}"
                    for p in predicates
                ]
                for predicate, rows in zip(predicates, self.select_each(queries), strict=True):
                    for row in rows:
                        if "name" in row and (
                            name := ranked_name(vocabulary, predicate, row["name"])
                        ):
                            found.setdefault(row["node"], []).append(name)
        for node in nodes:
            self._names[node] = best_names(found.get(node, ())) or (vocabulary.default_label(node),)


class KnowledgeBase(Facts):
    def __init__(self, backend: SparqlBackend, vocabulary: PlainRdf, lookup: NameSource) -> None:
        super().__init__(backend, vocabulary)
        self.lookup = lookup

    @classmethod
    def indexing(cls, backend: SparqlBackend) -> "KnowledgeBase":
        """Gathers the graph's names into memory."""
        vocabulary = detect_vocabulary(backend)
        return cls(backend, vocabulary, NameIndex.build(gather_names(backend, vocabulary)))

    def with_names(self, lookup: NameSource) -> "KnowledgeBase":
        """The same graph, sharing what has been fetched from it."""
        other = copy(self)
        other.lookup = lookup
        return other
