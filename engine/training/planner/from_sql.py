"""The plans that a question's SQL may mean. Running them shows which really do."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from decimal import Decimal, InvalidOperation
from itertools import chain, islice, product
from pathlib import Path
from typing import Any

import sqlglot
from sqlglot import exp

from engine.facts.grow.grammar import Choice
from engine.facts.link.constants import UNSAID, Found, Linked
from engine.facts.link.view import View
from graphs.semantic.plans import Verb
from graphs.semantic.structure import Function, Sign
from kb.rdf.terms import Sort
from kb.tables.catalogue import Catalogue
from kb.tables.schema import Column, Table
from kb.text.words import words

Steps = tuple[Choice, ...]
Ways = list[Steps]  # to say one thing

_MOST_WAYS = 24
_FUNCTIONS = {
    exp.Count: Function.COUNT,
    exp.Sum: Function.SUM,
    exp.Avg: Function.MEAN,
    exp.Min: Function.LEAST,
    exp.Max: Function.MOST,
}
_SIGNS = {
    exp.EQ: Sign.EQUALS,
    exp.NEQ: Sign.DIFFERS,
    exp.LT: Sign.LESS,
    exp.LTE: Sign.AT_MOST,
    exp.GT: Sign.MORE,
    exp.GTE: Sign.AT_LEAST,
}
_LIKE = {(1, 1): Sign.CONTAINS, (0, 1): Sign.STARTS, (1, 0): Sign.ENDS, (0, 0): Sign.EQUALS}
# For whole numbers, "above 1" is "at least 2".
_SHIFTED = {
    Sign.MORE: (Sign.AT_LEAST, 1),
    Sign.AT_LEAST: (Sign.MORE, -1),
    Sign.LESS: (Sign.AT_MOST, -1),
    Sign.AT_MOST: (Sign.LESS, 1),
}


class Inexpressible(Exception):
    """The query has something that no action gives, or a value that the question does not."""


def tables_in(sql: str, catalogue: Catalogue) -> set[Table]:
    named = {_key(table.name) for table in _parsed(sql).find_all(exp.Table)}
    return {table for table in catalogue.columns if _called(table) in named}


def plans_from(sql: str, view: View) -> Ways:
    """The plainest first."""
    with suppress(Inexpressible):
        return _whole(_parsed(sql), view)
    return []


def _parsed(sql: str) -> Any:
    try:
        return sqlglot.parse_one(sql, read="mysql")
    except sqlglot.errors.SqlglotError:
        return exp.Null()


def _whole(query: Any, view: View) -> Ways:
    if isinstance(query, exp.Select):
        return _Select(query, view).plans()
    if not isinstance(query, exp.SetOperation):
        raise Inexpressible
    first, second = _Select(query.this, view), _Select(query.expression, view)
    if isinstance(query, exp.Union):
        others = [(Verb.OR, *way[1:]) for way in second.conditions() if way[:1] == (Verb.WHERE,)]
        return first.plans(others)
    is_except = isinstance(query, exp.Except)
    verbs = (Verb.LACKS, Verb.EXCEPT) if is_except else (Verb.ALSO, Verb.BOTH)
    if second.query.args.get("having") and not is_except:
        return first.plans(_joined(second.conditions(), second.having()))
    within = second.belonging(first.root)
    return first.plans([(verb, *way) for verb in verbs for way in within])


class _Select:
    def __init__(self, query: Any, view: View) -> None:
        query = query.unnest()
        if not isinstance(query, exp.Select):
            raise Inexpressible
        self.query, self._view, self._scopes = query, view, list[Ways]()
        by_name = {_called(c.table): c for c in view.columns if not c.property}
        sources: list[Any] = [query.args.get("from_"), *query.args.get("joins", [])]
        if not all(own and _key(own.this.name) in by_name for own in sources):
            raise Inexpressible
        self._rows = {
            own.this.alias_or_name.lower(): by_name[_key(own.this.name)] for own in sources
        }
        self._shown = [self._measure(own.unalias()) for own in query.expressions]

    @property
    def root(self) -> Table:
        return self._columns(self._shown[0][0])[0].table

    def plans(self, further: Ways | None = None) -> Ways:
        shown = _joined(*([(Verb.SHOW, *way) for way in ways] for ways in self._shown))
        conditions = self.conditions()
        tail: list[Ways] = [*self._scopes, [()] if further is None else further]
        tail += [self._groups(), self.having(), self._order(), [(Verb.STOP,)]]
        ways = (_joined(shown, [through], conditions, *tail) for through in self._throughs())
        return list(chain.from_iterable(ways))

    def conditions(self) -> Ways:
        where = self.query.args.get("where")
        return self._condition(where.this) if where else [()]

    def belonging(self, root: Table) -> Ways:
        """As the conditions on what belongs to a row of another query."""
        conditions = self.conditions()
        if self._scopes or self.query.args.get("having") or self.query.args.get("order"):
            raise Inexpressible
        named = [(Verb.THROUGH, rows) for rows in self._rows.values() if rows.table is not root]
        keys = [c for c in self._columns(self._shown[0][0]) if c.table is not root]
        throughs = [*self._throughs(), *named, *((Verb.THROUGH, key) for key in keys)]
        return [way for way in _joined(list(dict.fromkeys(throughs)), conditions) if way]

    def having(self) -> Ways:
        having = self.query.args.get("having")
        parts = _flat(having.this, exp.And) if having else []
        return _joined(*(self._test(part, Verb.HAVING, self._measure) for part in parts))

    def _throughs(self) -> Ways:
        """Nothing, or else a table or a key that the joins would not take by themselves."""
        if len(self._rows) == 1:
            return [()]
        joining = (c for join in self.query.args["joins"] for c in join.find_all(exp.Column))
        children = {key.child for key in self._view.catalogue.keys}
        keys = [column for column in map(self._column, joining) if column in children]
        return [(), *((Verb.THROUGH, column) for column in (*self._rows.values(), *keys))]

    def _groups(self) -> Ways:
        group = self.query.args.get("group")
        if not group or all(ways[0][0] == Function.PLAIN for ways in self._shown[:1]):
            return [()] + [
                (Verb.BY, self._column(own)) for own in (group.expressions if group else ())
            ]
        plain = [self._columns(ways[0]) for ways in self._shown if ways[0][0] == Function.PLAIN]
        own = [self._column(column) for column in group.expressions]
        return [tuple(step for c in own if not plain for step in (Verb.BY, c))]

    def _order(self) -> Ways:
        order, limit = self.query.args.get("order"), self.query.args.get("limit")
        if not order:
            return [()]
        key, kept = order.expressions[0], int(limit.expression.name) if limit else 0
        verbs = (Verb.SMALLEST, Verb.LARGEST) if kept else (Verb.ASCENDING, Verb.DESCENDING)
        top: Ways = [(Verb.TOP, n) for n in self._numbers(Decimal(kept))] if kept > 1 else [()]
        if key.this.name == "rowid":
            return _joined([(Verb.LAST if key.args.get("desc") else Verb.FIRST,)], top)
        return _joined([(verbs[bool(key.args.get("desc"))],)], self._measure(key.this), top)

    def _condition(self, node: Any) -> Ways:
        node = node.unnest()
        if isinstance(node, exp.And):
            parts = [self._condition(part) for part in _flat(node, exp.And)]
            return _joined(*sorted(parts, key=_place_in_question))
        if isinstance(node, exp.Or):
            first, *others = (self._condition(part) for part in _flat(node, exp.Or))
            return _joined(first, *([(Verb.OR, *way[1:]) for way in own if way] for own in others))
        is_negated = isinstance(node, exp.Not) != bool(node.args.get("negate"))
        inner = node.this.unnest() if isinstance(node, exp.Not) else node
        if isinstance(inner, exp.In) and inner.args.get("query"):
            return self._membership(inner, is_negated)
        if isinstance(inner, exp.Is):
            has: Steps = (Verb.THROUGH, self._column(inner.this))
            self._scopes += [] if is_negated else [[(Verb.LACKS, *has)]]
            return [has if is_negated else ()]
        if is_negated and not isinstance(inner, exp.Like):
            raise Inexpressible
        return self._test(inner, Verb.WHERE, lambda own: [(self._column(own),)], is_negated)

    def _membership(self, node: Any, is_negated: bool) -> Ways:
        query = node.args["query"].unnest()
        if isinstance(query, exp.Union):
            sides = [_Select(side, self._view) for side in (query.this, query.expression)]
            within = _joined(
                sides[0].conditions(), [(Verb.OR, *way[1:]) for way in sides[1].conditions() if way]
            )
        elif isinstance(query, exp.SetOperation) and not is_negated:
            sides = [_Select(side, self._view) for side in (query.this, query.expression)]
            verb = Verb.LACKS if isinstance(query, exp.Except) else Verb.ALSO
            self._scopes.append([(verb, *way) for way in sides[1].belonging(self.root)])
            return [*sides[0].conditions(), *sides[0].belonging(self.root)]
        elif query.args.get("group") and not is_negated:
            inner = _Select(query, self._view).plans()
            return [
                (Verb.WHERE, self._column(node.this), Sign.EQUALS, Verb.INNER, *w) for w in inner
            ]
        else:
            within = _Select(query, self._view).belonging(self.root)
        if is_negated:
            self._scopes.append([(v, *way) for v in (Verb.LACKS, Verb.EXCEPT) for way in within])
        return [()] if is_negated else within

    def _test(
        self, node: Any, verb: Verb, left: Callable[[Any], Ways], is_negated: bool = False
    ) -> Ways:
        measures = left(node.this) if isinstance(node.this, exp.Expression) else []
        column, ways = self._columns(measures[0] if measures else ())[0], list[Ways]()
        is_count = measures[0][0] == Function.COUNT
        if isinstance(node, exp.Between):
            ends = {Sign.AT_LEAST: node.args["low"], Sign.AT_MOST: node.args["high"]}
            ways = [self._operands(column, sign, end, is_count) for sign, end in ends.items()]
        elif isinstance(node, exp.In):
            first, *others = (
                self._operands(column, Sign.EQUALS, e, False) for e in node.expressions
            )
            alternatives = (_joined([(Verb.OR, column)], own) for own in others)
            ways = [_joined(first, *alternatives)]
        elif isinstance(node, exp.Like):
            text = node.expression.name
            sign = _LIKE[text.startswith("%"), text.endswith("%")]
            sign = Sign.OMITS if is_negated else Sign.EQUALS if column.sort == Sort.DATE else sign
            ways = [self._operands(column, sign, exp.Literal.string(text.strip("%")), False)]
        elif type(node) in _SIGNS:
            ways = [self._operands(column, _SIGNS[type(node)], node.expression, is_count)]
        else:
            raise Inexpressible
        return _joined(*(_joined([(verb,)], measures, own) for own in ways))

    def _operands(self, column: Column, sign: Sign, node: Any, is_count: bool) -> Ways:
        if isinstance(node, exp.Subquery):
            return [(sign, Verb.INNER, *way) for way in _Select(node, self._view).plans()]
        text = f"-{node.this.name}" if isinstance(node, exp.Neg) else node.name
        if is_count or column.sort == Sort.NUMBER:
            with suppress(InvalidOperation):
                return self._compared(sign, Decimal(text))
        wanted = text.strip().lower()
        if column.sort == Sort.DATE:
            dated = (own for own in self._view.constants if own.found == Found.DATE)
            start = wanted.replace(" ", "t")
            return [
                (sign, d) for d in dated if start.startswith(d.constant.values[0].value.lower())
            ]
        same = [own for own in self._view.constants if own.constant.label.strip().lower() == wanted]
        same = [own for own in same if own.column is column] or [o for o in same if not o.column]
        texts = [own for own in same if own.found not in (Found.NUMBER, Found.DATE)]
        return [(sign, own) for own in texts[:2]]

    def _compared(self, sign: Sign, number: Decimal) -> Ways:
        found = self._numbers(number)
        ways: Ways = [(sign, own) for own in found]
        if sign in _SHIFTED and all(own.constant.span == UNSAID for own in found):
            other, step = _SHIFTED[sign]
            said = (own for own in self._numbers(number + step) if own.constant.span != UNSAID)
            ways = [(other, own) for own in said] or ways
        return ways

    def _numbers(self, number: Decimal) -> list[Linked]:
        numbers = (own for own in self._view.constants if own.found == Found.NUMBER)
        return [own for own in numbers if Decimal(own.constant.values[0].value) == number][:2]

    def _measure(self, node: Any) -> Ways:
        if isinstance(node, exp.Sub) and (type(node.this), type(node.expression)) == (
            exp.Max,
            exp.Min,
        ):
            return [(Function.SPREAD, self._column(node.this.this))]
        if type(node) not in _FUNCTIONS:
            return [(Function.PLAIN, self._column(node))]
        function, inner = _FUNCTIONS[type(node)], node.this
        if isinstance(inner, exp.Distinct):
            return [(function, self._column(inner.expressions[0]))]
        if isinstance(inner, exp.Column) and inner.is_star:
            return [(function, self._rows[inner.table.lower()])]
        if function == Function.COUNT:
            return [(function, rows) for rows in reversed(self._rows.values())]
        return [(function, self._column(inner))]

    def _column(self, node: Any) -> Column:
        node = node.unnest()
        if isinstance(node, exp.Column):
            rows = [own for alias, own in self._rows.items() if node.table.lower() in ("", alias)]
            for own, column in product(rows, self._view.columns):
                is_named = column.property and _key(column.label) == _key(node.name)
                if is_named and column.table is own.table:
                    return column
        raise Inexpressible

    def _columns(self, way: Steps) -> list[Column]:
        if found := [step for step in way if isinstance(step, Column)]:
            return found
        raise Inexpressible


def _joined(*parts: Sequence[Steps]) -> Ways:
    return [tuple(chain(*way)) for way in islice(product(*parts), _MOST_WAYS)]


def _place_in_question(ways: Iterable[Steps]) -> int:
    linked = (step for way in ways for step in way if isinstance(step, Linked))
    return min((own.constant.span.start for own in linked), default=0)


def _flat(node: Any, kind: type) -> Iterator[Any]:
    node = node.unnest()
    if isinstance(node, kind):
        yield from chain(_flat(node.this, kind), _flat(node.expression, kind))  # type: ignore[attr-defined]
    else:
        yield node


def _called(table: Table) -> str:
    """A file's table goes by the file's name, and a graph's by its class's label."""
    return _key(Path(table.source).stem or table.label)


def _key(name: str) -> str:
    return re.sub(r"\W", "", "".join(words(name)))
