"""An equation on one line, from Office's markup or from MathML."""

import re

from lxml.etree import _Element as Element

# Each takes its parts in the order in which they are stored.
_FORMS = {
    "f": "{}/{}",
    "mfrac": "{}/{}",
    "sSup": "{}^{}",
    "msup": "{}^{}",
    "sSub": "{}_{}",
    "msub": "{}_{}",
    "munder": "{}_{}",
    "limLow": "{}_{}",
    "sSubSup": "{}_{}^{}",
    "msubsup": "{}_{}^{}",
    "munderover": "{}_{}^{}",
    "mroot": "{}^(1/{})",
}
_UNSHOWN = ("annotation", "annotation-xml", "del")


def linear(element: Element) -> str:
    name = _name(element)
    children = [c for c in element.iterchildren("*") if not _name(c).endswith(("Pr", *_UNSHOWN))]
    parts = list(map(linear, children))
    if name in _FORMS and _FORMS[name].count("{}") == len(parts):
        text, after = _FORMS[name].format(*map(_enclosed, parts)), element.getnext()
        opening = "" if after is None else "".join(after.itertext()).strip()[:1]
        return f"({text})" if opening.isalnum() else text  # or the two would run together
    if name == "rad" and len(parts) == 2 and parts[0]:
        return _FORMS["mroot"].format(*map(_enclosed, reversed(parts)))
    if name in ("rad", "msqrt"):
        return f"√{_enclosed(''.join(parts))}"
    if name in ("d", "mfenced"):
        return (
            _setting(element, "begChr", "(") + ", ".join(parts) + _setting(element, "endChr", ")")
        )
    if name == "nary" and len(parts) == 3:
        limits = (f"{s}{_enclosed(part)}" for s, part in zip("_^", parts, strict=False) if part)
        return f"{_setting(element, 'chr', '∫')}{''.join(limits)} {parts[2]}"
    if name in ("m", "mr", "mtable", "mtr", "eqArr", "oMathPara", "func"):
        return (" " if name in ("mr", "mtr", "func") else "; ").join(parts)
    return "".join(parts) if children else (element.text or "").strip("\n\t")


def _name(element: Element) -> str:
    return re.split("[}:]", str(element.tag))[-1]


def _enclosed(part: str) -> str:
    return part if re.fullmatch(r"-?[\w.]*|\([^()]*\)", part.strip()) else f"({part})"


def _setting(element: Element, name: str, default: str) -> str:
    stated = element.xpath("*[1]/*[local-name()=$name]/@*", name=name)
    return str(stated[0]) if stated else default
