"""A graph that computes, as a `Data`. Each function, test and order is a node."""

from pyoxigraph import Variable
from torch_geometric.data import Data

from graphs.semantic.nodes import Nodes
from graphs.semantic.structure import Comparison, Constant, Entity, Measure, SemanticGraph

COMPUTING_KINDS = ("function", "group", "either", "not", "also", "inner")


def computed_data(graph: SemanticGraph) -> Data:
    """Node 0 is the answer. `part` has the column, constant, function, sign or order of a node."""
    builder = _Builder()
    builder.add(graph, builder.new("answer", "?answer"))
    return builder.data()


class _Builder(Nodes):
    def __init__(self) -> None:
        super().__init__()
        self._variables: dict[Variable, int] = {}

    def add(self, graph: SemanticGraph, head: int) -> None:
        for edge in graph.edges:
            assert isinstance(edge.subject, Variable)
            subject, relation = self._variable(edge.subject), edge.relation
            if isinstance(edge.object, Entity):
                class_ = self.new("class", edge.object.label, edge.column, edge.object.term)
                self.join(subject, class_, "is")
            else:
                middle = self.new("relation", relation.label, edge.column, relation.property)
                self.join(subject, middle, "subject")
                self.join(middle, self._variable(edge.object), "object")
        for measure in graph.shown:
            self.join(self._measure(measure), head, "shown")
        for choice in graph.conditions:
            tests = [self._test(comparison) for comparison in choice]
            either = self.new("either", "or") if len(tests) > 1 else None
            for test in tests if either else ():
                self.join(test, either or 0, "is")
        for inner, anchor, is_negated in graph.scopes:
            scope = self.new("not", "not") if is_negated else self.new("also", "also")
            self.join(self._variable(anchor), scope, "subject")
            # Its own copy of the anchor keeps what is denied apart from what is said.
            outer, self._variables = self._variables, {}
            self.join(scope, self._variable(anchor), "object")
            self.add(inner, scope)
            self._variables = outer
        for measure in graph.groups:
            self.join(self._measure(measure), self.new("group", "for each"), "is")
        if order := graph.order:
            way = "largest" if order.descending else "smallest"
            label = way if order.limit == 1 else f"{order.limit or 'all'}, {way} first"
            self.join(self._measure(order.measure), self.new("order", label, order), "is")

    def _test(self, comparison: Comparison) -> int:
        measure, sign, operand = comparison
        test = self.new("test", sign.value, sign)
        self.join(self._measure(measure), test, "subject")
        if isinstance(operand, Constant):
            self.join(test, self.new("entity", operand.label, operand, operand.values[0]), "object")
        else:
            self.join(test, inner := self.new("inner", "the value of"), "object")
            self.add(operand, inner)
        return test

    def _measure(self, measure: Measure) -> int:
        if measure.is_plain:
            return self._variable(measure.variable)
        function = self.new("function", measure.function.value, measure.function)
        self.join(self._variable(measure.variable), function, "of")
        return function

    def _variable(self, variable: Variable) -> int:
        if variable not in self._variables:
            self._variables[variable] = self.new("variable", str(variable))
        return self._variables[variable]
