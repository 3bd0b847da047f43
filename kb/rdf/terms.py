"""RDF terms, and how they are written into a query so that text stays text."""

import re
from collections.abc import Mapping
from decimal import Decimal, InvalidOperation
from enum import IntEnum
from urllib.parse import unquote

from pyoxigraph import BlankNode, Literal, NamedNode, Variable

Term = NamedNode | BlankNode | Literal
Triple = tuple[Term, Term, Term]

RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
RDFS = "http://www.w3.org/2000/01/rdf-schema#"
XSD = "http://www.w3.org/2001/XMLSchema#"
SKOS = "http://www.w3.org/2004/02/skos/core#"

_DATES = {XSD + name for name in ("date", "dateTime", "dateTimeStamp", "gYear", "gYearMonth")}
_NUMBER = re.compile(r"decimal|double|float|long|short|byte|int|\w*integer|unsigned\w+", re.I)
_SAFE_LOCAL = re.compile(r"[A-Za-z][A-Za-z0-9]*")
_WORD_BREAK = re.compile(r"[_\s-]+|(?<=[a-z])(?=[A-Z])")


class Sort(IntEnum):
    THING = 0
    DATE = 1
    NUMBER = 2
    TEXT = 3


def sort_of(term: Term) -> Sort:
    if not isinstance(term, Literal):
        return Sort.THING
    datatype = term.datatype.value
    if datatype in _DATES:
        return Sort.DATE
    return Sort.NUMBER if _NUMBER.fullmatch(datatype.removeprefix(XSD)) else Sort.TEXT


def number_of(term: Term) -> Decimal | None:
    try:
        number = Decimal(term.value) if sort_of(term) == Sort.NUMBER else None
    except InvalidOperation:
        return None
    return number if number is not None and number.is_finite() else None


def local_name(node: NamedNode) -> str:
    """`…/hasManager` is `has Manager`, and `…/New_York` is `New York`."""
    last = re.split("[/#:]", node.value.rstrip("/#"))[-1]
    return _WORD_BREAK.sub(" ", unquote(last)).strip() or node.value


def written(term: Term | Variable, prefixes: Mapping[str, str]) -> str:
    if isinstance(term, NamedNode):
        for prefix, namespace in prefixes.items():
            local = term.value.removeprefix(namespace)
            if local != term.value and _SAFE_LOCAL.fullmatch(local):
                return f"{prefix}:{local}"
    # Some engines expand \uXXXX before they parse, so a backslash must never precede a "u".
    return re.sub(r"(?<=\\\\)[uU]", lambda u: f"\\U{ord(u[0]):08X}", str(term))


def comment(text: str) -> str:
    shown = "".join(c if c.isprintable() and c != "\\" else " " for c in text)
    return f"# {' '.join(shown.split())[:160]}"


def with_prefixes(query: str, prefixes: Mapping[str, str]) -> str:
    """Declares, once each, the prefixes that the query uses."""
    used = set(re.findall(r"(?<![\w:])(\w+):\w", query))
    head = "".join(f"PREFIX {name}: <{iri}>\n" for name, iri in prefixes.items() if name in used)
    return f"{head}\n{query}" if head else query


def numbers_first(value: str, way: str = "") -> str:
    """Keys for ORDER BY, where numbers and text may be mixed.

    Oxigraph holds that 9 < 10 < "5a" < 9, and its sort then aborts the whole process.
    """
    return f"DESC(isNumeric({value})) {f'{way}({value})' if way else value}"
