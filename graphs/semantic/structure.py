"""A semantic graph: one reading of a question, which is also one SPARQL query."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from enum import Enum
from functools import cached_property
from typing import Literal as OneOf
from typing import NamedTuple

from pyoxigraph import Literal, NamedNode, Variable

from kb.rdf.terms import Sort
from kb.tables.schema import Column, Value
from kb.text.names import Span

MAX_EDGES = 4  # one fewer in a Wikibase, whose hubs make long paths slow
MAX_VALUES = 1000
ANSWER = Variable("answer")
KEY = Variable("key")  # what the answers are ordered by
DATE = Variable("date")  # what must lie in the graph's year

Operator = OneOf["=", "<", ">"]


class Entity(NamedTuple):
    term: NamedNode | Literal
    label: str
    span: Span  # in the question


class Relation(NamedTuple):
    property: NamedNode
    label: str
    sort: Sort = Sort.THING  # of its values
    then: NamedNode | None = None  # where the value is wrapped, as a price wraps its amount


Node = Variable | Entity


class Form(Enum):
    SELECT = "select"
    COUNT = "count"
    ASK = "ask"


class Function(Enum):
    PLAIN = ""
    COUNT = "count"
    SUM = "sum"
    MEAN = "mean"
    LEAST = "least"
    MOST = "greatest"
    SPREAD = "difference"  # between the greatest and the least


class Sign(Enum):
    EQUALS = "is"
    DIFFERS = "is not"
    LESS = "is below"
    AT_MOST = "is at most"
    MORE = "is above"
    AT_LEAST = "is at least"
    CONTAINS = "contains"
    OMITS = "does not contain"
    STARTS = "starts with"
    ENDS = "ends with"
    FOLLOWS = "follows"  # is one more than
    PRECEDES = "precedes"

    @property
    def is_order(self) -> bool:
        return self in (Sign.LESS, Sign.AT_MOST, Sign.MORE, Sign.AT_LEAST)

    @property
    def is_about_words(self) -> bool:
        return self in (Sign.CONTAINS, Sign.OMITS, Sign.STARTS, Sign.ENDS)


class Measure(NamedTuple):
    """A column's value in one match of the graph, or a function of it over many."""

    variable: Variable
    column: Column
    function: Function = Function.PLAIN

    @property
    def is_plain(self) -> bool:
        return self.function == Function.PLAIN

    @property
    def is_date(self) -> bool:
        return self.column.sort == Sort.DATE and self.function != Function.COUNT


class Constant(NamedTuple):
    """What a question compares with. A date is the start of its ISO form, or `--03` for March."""

    values: tuple[Value, ...]  # its spellings in the data
    label: str
    span: Span  # in the question


class Comparison(NamedTuple):
    measure: Measure
    sign: Sign
    operand: "Constant | SemanticGraph"


class Scope(NamedTuple):
    """A further graph that must have a match, or must have none. It shares one variable."""

    graph: "SemanticGraph"
    anchor: Variable
    is_negated: bool


class Order(NamedTuple):
    measure: Measure
    descending: bool
    limit: int | None = None


@dataclass(frozen=True)
class Edge:
    subject: Node
    relation: Relation
    object: Node
    qualifiers: tuple[tuple[Relation, Node], ...] = ()
    year: int | None = None  # in which the statement must hold
    is_class: bool = False  # the object is a class of the subject
    deep: bool = False  # members of its subclasses count too
    column: Column | None = None  # of a table, where the graph is computed
    is_optional: bool = False

    @property
    def is_statement(self) -> bool:
        return bool(self.qualifiers) or self.year is not None

    @property
    def nodes(self) -> tuple[Node, ...]:
        return self.subject, self.object, *(node for _, node in self.qualifiers)

    def with_answer(self, new: Node) -> "Edge":
        """The same edge, with `new` wherever the answer stood."""
        subject, object, *values = (new if node == ANSWER else node for node in self.nodes)
        qualifiers = tuple(zip((relation for relation, _ in self.qualifiers), values, strict=True))
        return replace(self, subject=subject, object=object, qualifiers=qualifiers)


@dataclass(frozen=True)
class SemanticGraph:
    """One that starts from a class is computed: it says what is `shown`, and has no ANSWER."""

    edges: tuple[Edge, ...] = ()
    year: int | None = None  # of DATE
    descending: bool | None = None  # keep only the answer with the largest, or smallest, KEY
    form: Form = Form.SELECT
    claimed: tuple[Entity, ...] = ()  # for ASK: each of these is an answer
    test: tuple[Operator, Decimal] | None = None  # for ASK: some answer passes this
    shown: tuple[Measure, ...] = ()
    conditions: tuple[tuple[Comparison, ...], ...] = ()  # one of each must hold
    scopes: tuple[Scope, ...] = ()
    groups: tuple[Measure, ...] = ()
    order: Order | None = None

    @property
    def comparisons(self) -> list[Comparison]:
        return [comparison for choice in self.conditions for comparison in choice]

    def with_inner_graphs(self) -> Iterator["SemanticGraph"]:
        yield self
        operands = (comparison.operand for comparison in self.comparisons)
        for inner in (*operands, *(scope.graph for scope in self.scopes)):
            if isinstance(inner, SemanticGraph):
                yield from inner.with_inner_graphs()

    @cached_property
    def entities(self) -> list[Entity]:
        nodes = (node for edge in self.edges for node in edge.nodes)
        return [*(node for node in nodes if isinstance(node, Entity)), *self.claimed]

    @property
    def size(self) -> int:
        """The edges that are not merely constraints."""
        return sum(not edge.is_class and edge.object not in (KEY, DATE) for edge in self.edges)

    def relations(self) -> Iterator[Relation]:
        for edge in self.edges:
            yield edge.relation
            yield from (relation for relation, _ in edge.qualifiers)

    def is_free(self, entity: Entity) -> bool:
        """Whether the graph uses neither this thing nor the words that name it."""
        return not any(e.term == entity.term or e.span.meets(entity.span) for e in self.entities)
