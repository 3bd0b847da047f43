"""Writes a graph that computes as standard SPARQL 1.1."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from pyoxigraph import Literal, NamedNode, Variable

from graphs.semantic.structure import (
    MAX_VALUES,
    Comparison,
    Constant,
    Edge,
    Entity,
    Function,
    Measure,
    SemanticGraph,
    Sign,
)
from kb.rdf.terms import RDFS, XSD, Sort, Term, numbers_first, with_prefixes, written
from kb.tables.schema import NAMESPACE, PLACE
from kb.text.words import words

RANK, MATCHES = Variable("_rank"), Variable("_matches")

_FUNCTIONS = {
    Function.PLAIN: "{0}",
    Function.COUNT: "COUNT(DISTINCT {0})",
    Function.SUM: "SUM({0})",
    Function.MEAN: "AVG({0})",
    Function.LEAST: "MIN({0})",
    Function.MOST: "MAX({0})",
    Function.SPREAD: "(MAX({0}) - MIN({0}))",
}
_SIGNS = {
    Sign.EQUALS: "{0} = {1}",
    Sign.DIFFERS: "{0} != {1}",
    Sign.LESS: "{0} < {1}",
    Sign.AT_MOST: "{0} <= {1}",
    Sign.MORE: "{0} > {1}",
    Sign.AT_LEAST: "{0} >= {1}",
    Sign.CONTAINS: "CONTAINS(LCASE(STR({0})), {1})",
    Sign.OMITS: "!CONTAINS(LCASE(STR({0})), {1})",
    Sign.STARTS: "STRSTARTS(LCASE(STR({0})), {1})",
    Sign.ENDS: "STRENDS(LCASE(STR({0})), {1})",
    Sign.FOLLOWS: "{0} = {1} + 1",
    Sign.PRECEDES: "{0} + 1 = {1}",
}
_PLAIN_NUMBER = re.compile(r"-?\d+(\.\d+)?")


def answer_variables(graph: SemanticGraph) -> list[Variable]:
    """One for each column of the result."""
    names = (f"answer{number + 1 if number else ''}" for number in range(len(graph.shown)))
    return [
        m.variable if m.is_plain else Variable(n) for m, n in zip(graph.shown, names, strict=True)
    ]


def grouping(graph: SemanticGraph) -> list[Measure]:
    """What the graph's groups share. With none, a function is over all of its matches."""
    functions = any(not measure.is_plain for measure in _measures(graph))
    return [*(m for m in graph.shown if m.is_plain), *graph.groups] if functions else []


def gives_total(graph: SemanticGraph) -> bool:
    """Whether it shows a function and has no groups, so that its result is one row."""
    return not graph.shown[0].is_plain and not grouping(graph)


def sums_up_a_result(graph: SemanticGraph) -> bool:
    """Whether its function is over the groups or the rows that are left, and not over matches."""
    chooses = graph.order or any(not c.measure.is_plain for c in graph.comparisons)
    return bool(chooses) and gives_total(graph)


class Query:
    def __init__(self, graph: SemanticGraph) -> None:
        self._graph, self._inner = graph, dict[SemanticGraph, Variable]()
        self._prefixes = {"rdfs": RDFS, "xsd": XSD, "hopgraph": NAMESPACE}
        for edge in (edge for inner in graph.with_inner_graphs() for edge in inner.edges):
            self._declare(edge)

    def exported(self) -> str:
        """One more row than MAX_VALUES is asked for, which shows whether the result was cut."""
        graph, names = self._graph, answer_variables(self._graph)
        limit = (graph.order and graph.order.limit) or 1
        if limit == 1 or sums_up_a_result(graph) or _has_one_rank_each(graph):
            return self._whole(self._select(graph, names))
        # The first three rows may have only two values, and no further one moves up.
        heads, rows = " ".join(map(str, dict.fromkeys(names))), self._select(graph, names, limit)
        ties = dict.fromkeys(map(_tie_breaker, graph.shown, map(str, names)))
        ending = f"{_ordered_by(graph, str(RANK))} {' '.join(ties)}"
        return self._whole(
            [f"SELECT DISTINCT {heads} WHERE {{ {{", *_indented(rows), "} }", ending]
        )

    def asked(self) -> str:
        """Of a graph that counts: whether there are any."""
        [count] = answer_variables(self._graph)
        counted = _indented(self._select(self._graph, [count]))
        return self._whole(["ASK { {", *counted, f"}} FILTER({count} > 0) }}"])

    def probing(self, limit: int) -> str:
        """With RANK where it has an order, and MATCHES where it has a function of all matches."""
        return self._whole(self._select(self._graph, answer_variables(self._graph), limit))

    def matches(self, answers: Iterable[Term], limit: int) -> str:
        """Every variable of the graph's own edges, for some matches that give these answers."""
        graph, lines = self._graph, self._body(self._graph)
        if listed := ", ".join(map(self._write, answers)):
            lines.append(f"FILTER({graph.shown[0].variable} IN ({listed}))")
        ending, first = "", graph.shown[0]
        if graph.order and graph.order.measure.is_plain and not grouping(graph):
            ending = _ordered_by(graph)
            limit = min(limit, graph.order.limit or limit)
        elif first.function in (Function.LEAST, Function.MOST) and not grouping(graph):
            ending = f"ORDER BY {'DESC' if first.function == Function.MOST else 'ASC'}({first[0]})"
        return self._whole(["SELECT * WHERE {", *_indented(lines), "}", f"{ending} LIMIT {limit}"])

    def _select(self, graph: SemanticGraph, names: list[Variable], probe: int = 0) -> list[str]:
        heads = [
            str(name) if name == measure.variable else f"({_function(measure)} AS {name})"
            for measure, name in zip(graph.shown, names, strict=True)
        ]
        heads = list(dict.fromkeys(heads))  # the two ends of a key are one variable
        is_total = gives_total(graph)
        heads += [f"(COUNT(*) AS {MATCHES})"] * (bool(probe) and is_total)
        if sums_up_a_result(graph):
            rows = _before_summing_up(graph)
            inner = self._select(rows, [measure.variable for measure in rows.shown])
            return [f"SELECT {' '.join(heads)} WHERE {{ {{", *_indented(inner), "} }"]
        if probe and graph.order:
            heads.append(f"({_rank(graph)} AS {RANK})")
        distinct = "" if is_total else "DISTINCT "
        lines = [f"SELECT {distinct}{' '.join(heads)} WHERE {{", *_indented(self._body(graph)), "}"]
        lines += self._grouped(graph)
        limit = probe or (graph.order and graph.order.limit)
        if not is_total and (limit or graph is self._graph):
            # By their names, since Virtuoso cannot sort distinct rows by a function.
            ties = map(_tie_breaker, graph.shown, map(str, names))
            lines += [f"{_ordered_by(graph)} {' '.join(ties)}"]
            lines += [f"LIMIT {limit or MAX_VALUES + 1}"]
        return lines

    def _grouped(self, graph: SemanticGraph) -> Iterator[str]:
        of_groups = [c for c in graph.comparisons if not c.measure.is_plain]
        if shared := [measure.variable for measure in grouping(graph)]:
            shared += (self._inner[c[2]] for c in of_groups if isinstance(c[2], SemanticGraph))
            yield f"GROUP BY {' '.join(map(str, dict.fromkeys(shared)))}"
        if of_groups:
            yield f"HAVING ({' && '.join(map(self._test, of_groups))})"

    def _body(self, graph: SemanticGraph) -> list[str]:
        """An inner graph is a query of its own, which an engine runs once and not for each row."""
        lines = []
        for inner in (comparison.operand for comparison in graph.comparisons):
            if isinstance(inner, SemanticGraph):
                name = Variable(f"_inner{len(self._inner) + 1}")
                name = inner.shown[0].variable if inner.shown[0].is_plain else name
                name = self._inner.setdefault(inner, name)
                lines += ["{", *_indented(self._select(inner, [name])), "}"]
        named = {c[0].measure.variable: c for c in graph.conditions if self._only_names(c)}
        for variable, choice in named.items():
            constants = (c.operand for c in choice if isinstance(c.operand, Constant))
            values = dict.fromkeys(self._write(v) for own in constants for v in own.values)
            lines.append(f"VALUES {variable} {{ {' '.join(values)} }}")
        lines += self._edges(graph)
        for inner, anchor, is_negated in graph.scopes:
            lines.append(f"{'MINUS ' * is_negated}{{ SELECT DISTINCT {anchor} WHERE {{")
            lines += [*_indented(self._body(inner)), "} }"]
        return [
            *lines,
            *self._filters(graph, [c for c in graph.conditions if c not in named.values()]),
        ]

    def _edges(self, graph: SemanticGraph) -> Iterator[str]:
        """A file's column belongs to one table, so it says the row's class too."""
        own = (e for e in graph.edges if e.column and e.column.table.source and not e.is_optional)
        implied = {e.subject for e in own if not e.is_class and e.relation.property != PLACE}
        for edge in sorted(graph.edges, key=lambda edge: edge.is_optional):
            if isinstance(edge.object, Entity):
                class_, path = self._write(edge.object.term), "a/rdfs:subClassOf*"
                stated = f"{edge.subject} {path if edge.deep else 'a'} {class_} ."
                yield from [] if edge.subject in implied else [stated]
            else:
                stated = f"{edge.subject} {self._write(edge.relation.property)} {edge.object}"
                yield f"OPTIONAL {{ {stated} }}" if edge.is_optional else f"{stated} ."

    def _filters(
        self, graph: SemanticGraph, conditions: Iterable[tuple[Comparison, ...]]
    ) -> Iterator[str]:
        ranked = [m for m in _measures(graph) if m.function not in (Function.PLAIN, Function.COUNT)]
        ranked += [graph.order.measure] if graph.order and graph.order.measure.is_plain else []
        for measure in {m.variable: m for m in ranked if m.column.is_mixed}.values():
            yield f"FILTER({_is_of_its_sort(measure)})"
        for choice in (choice for choice in conditions if choice[0].measure.is_plain):
            yield f"FILTER({' || '.join(map(self._test, choice))})"

    def _test(self, comparison: Comparison) -> str:
        measure, sign, operand = comparison
        left, is_date = _function(measure), measure.is_date
        if isinstance(operand, SemanticGraph):
            sides = (left, str(self._inner[operand]))
            test = _SIGNS[sign].format(*(f"STR({side})" if is_date else side for side in sides))
        elif len(operand.values) > 1:
            listed = ", ".join(map(self._write, operand.values))
            test = f"{left} {'NOT ' * (sign == Sign.DIFFERS)}IN ({listed})"
        elif sign.is_about_words:
            test = _SIGNS[sign].format(left, self._write(Literal(operand.values[0].value.lower())))
        elif is_date:
            stated = operand.values[0].value
            start, part = (6, stated[2:]) if stated.startswith("--") else (1, stated)
            left = f"SUBSTR(STR({left}), {start}, {len(part)})"
            test = _SIGNS[sign].format(left, self._write(Literal(part)))
        else:
            test = _SIGNS[sign].format(left, self._write(operand.values[0]))
        is_guarded = measure.column.is_mixed and measure.is_plain and sign.is_order
        return f"({_is_of_its_sort(measure)} && {test})" if is_guarded else test

    def _only_names(self, choice: tuple[Comparison, ...]) -> bool:
        """Such a condition is a list to start from, which spares a scan."""
        first = choice[0].measure
        is_named = first.is_plain and first.column.sort in (Sort.TEXT, Sort.THING)
        is_whole = len(choice) == 1 or first.column.filled == first.column.table.rows
        return (
            is_named
            and is_whole
            and all(
                c.measure == first and c.sign == Sign.EQUALS and isinstance(c.operand, Constant)
                for c in choice
            )
        )

    def _declare(self, edge: Edge) -> None:
        """A table's name becomes the prefix of its columns."""
        namespace = re.sub(r"(?<=[/#:])[^/#:]*$", "", edge.relation.property.value)
        if edge.column and not edge.is_class and namespace not in self._prefixes.values():
            name = re.sub("[^a-z]", "", "".join(words(edge.column.table.label)[:3])) or "table"
            taken = name in self._prefixes
            self._prefixes[f"{name}{len(self._prefixes)}" if taken else name] = namespace

    def _write(self, term: Term) -> str:
        if isinstance(term, Literal) and _PLAIN_NUMBER.fullmatch(term.value):
            kind = NamedNode(XSD + ("decimal" if "." in term.value else "integer"))
            if term.datatype == kind:
                return term.value
        return written(term, self._prefixes)

    def _whole(self, lines: list[str]) -> str:
        return with_prefixes("\n".join(lines), self._prefixes)


def _before_summing_up(graph: SemanticGraph) -> SemanticGraph:
    """Each of its rows has its own value, even where two values are equal."""
    plain = [measure._replace(function=Function.PLAIN) for measure in graph.shown]
    [row, *_] = (edge for edge in graph.edges if edge.is_class)
    assert isinstance(row.subject, Variable)
    assert row.column
    rows = [Measure(row.subject, row.column)] * (graph.shown[0].function != Function.COUNT)
    return replace(graph, shown=tuple({m.variable: m for m in plain + rows}.values()))


def _measures(graph: SemanticGraph) -> list[Measure]:
    ranked = [graph.order.measure] if graph.order else []
    return [*graph.shown, *(comparison.measure for comparison in graph.comparisons), *ranked]


def _function(measure: Measure) -> str:
    return _FUNCTIONS[measure.function].format(measure.variable)


def _rank(graph: SemanticGraph) -> str:
    """A group is ranked by the best of its values."""
    assert graph.order
    measure, groups = graph.order.measure, [group.variable for group in grouping(graph)]
    if measure.is_plain and groups and measure.variable not in groups:
        measure = measure._replace(
            function=Function.MOST if graph.order.descending else Function.LEAST
        )
    return _function(measure)


def _has_one_rank_each(graph: SemanticGraph) -> bool:
    assert graph.order
    first, key = graph.shown[0], graph.order.measure.column
    if grouping(graph):
        return first.is_plain and not graph.groups
    return first.column.is_unique and first.column.table is key.table


def _ordered_by(graph: SemanticGraph, rank: str = "") -> str:
    if not graph.order:
        return "ORDER BY"
    measure, key = graph.order.measure, rank or _rank(graph)
    if measure.function != Function.COUNT and measure.column.sort != Sort.NUMBER:
        key = f"LCASE(STR({key}))"
    return f"ORDER BY {'DESC' if graph.order.descending else 'ASC'}({key})"


def _tie_breaker(measure: Measure, name: str) -> str:
    return numbers_first(name) if measure.is_plain and measure.column.is_mixed else name


def _is_of_its_sort(measure: Measure) -> str:
    if measure.column.sort == Sort.NUMBER:
        return f"isNumeric({measure.variable})"
    is_text = f"DATATYPE({measure.variable}) = xsd:string"
    return is_text if measure.column.sort == Sort.TEXT else f"!({is_text})"


def _indented(lines: Iterable[str]) -> list[str]:
    return [f"  {line}" for line in lines]
