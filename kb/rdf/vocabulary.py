"""What the parser needs to know about how a graph says things, and plain RDF's answers to it."""

from collections.abc import Sequence
from enum import Enum, auto

from pyoxigraph import BlankNode, NamedNode, Variable

from kb.rdf.terms import RDF, RDFS, SKOS, XSD, Term, local_name, written

TYPE = NamedNode(RDF + "type")
_SCHEMAS = ("http://schema.org/", "https://schema.org/")
_VIRTUOSO = "http://www.openlinksw.com/schemas/"  # it serves its own settings among the data
_BOOKKEEPING = (RDF, RDFS, "http://www.w3.org/2002/07/owl#", _VIRTUOSO)


class Role(Enum):
    """What a predicate does with its property."""

    DIRECT = auto()  # subject to value
    STATEMENT = auto()  # subject to statement
    VALUE = auto()  # statement to value
    QUALIFIER = auto()  # statement to a further value


class PlainRdf:
    """The interface of a vocabulary, which a richer one overrides."""

    # The best name comes first.
    names: Sequence[NamedNode] = tuple(
        map(
            NamedNode,
            (
                SKOS + "prefLabel",
                RDFS + "label",
                *(schema + "name" for schema in _SCHEMAS),
                "http://xmlns.com/foaf/0.1/name",
                "http://purl.org/dc/terms/title",
                "http://purl.org/dc/elements/1.1/title",
            ),
        )
    )
    aliases: Sequence[NamedNode] = tuple(
        map(
            NamedNode,
            (
                SKOS + "altLabel",
                SKOS + "hiddenLabel",
                *(schema + "alternateName" for schema in _SCHEMAS),
                "http://xmlns.com/foaf/0.1/nick",
            ),
        )
    )

    def __init__(self) -> None:
        self.prefixes = {"rdf": RDF, "rdfs": RDFS, "xsd": XSD, "skos": SKOS}
        self.period: dict[str, NamedNode] = {}  # the qualifiers for `when`, `start` and `end`
        self.memberships = [TYPE]  # the properties whose values are classes, the main one first

    def write(self, term: Term | Variable | str) -> str:
        return term if isinstance(term, str) else written(term, self.prefixes)

    def parse(self, predicate: NamedNode) -> tuple[NamedNode, Role] | None:
        """A predicate's property and role; None if it states no fact."""
        is_name = predicate in self.names or predicate in self.aliases
        if is_name or (predicate != TYPE and predicate.value.startswith(_BOOKKEEPING)):
            return None
        return predicate, Role.DIRECT

    def is_own(self, class_: Term) -> bool:
        """Whether it is a class of the graph's things, and not of its classes and properties."""
        return not class_.value.startswith(_BOOKKEEPING)

    def predicate(self, property: NamedNode, role: Role) -> NamedNode:
        return property

    def is_plain(self, property: NamedNode) -> bool:
        """Whether it has no statements, and may name things by literals or wrap its numbers."""
        return True

    def default_label(self, node: NamedNode) -> str:
        return "instance of" if node == TYPE else local_name(node)

    def is_unknown(self, term: Term) -> bool:
        """Whether it only stands in for a value that nobody has given."""
        return isinstance(term, BlankNode)

    def known(self, value: Variable) -> str:
        return f"FILTER(!isBlank({value}))"

    def superclass_path(self, membership: NamedNode) -> str:
        """From a class up to itself and every class above it."""
        return "rdfs:subClassOf*"

    def only_qualifiers(self, predicate: str) -> str:
        return "FILTER(false)"

    def valid(self, statement: Variable) -> list[str]:
        return []

    def precision_query(self, subject: Term, predicate: NamedNode, date: Term) -> str | None:
        """A query for `?parts`: how many of year, month and day are really known."""
        return None
