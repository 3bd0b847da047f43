"""Spells out the words for kin that stand for two relations."""

import re

_GRANDPARENTS = {
    f"{side}grand{one}": [(parent, one) for parent in parents]
    for side, parents in (
        ("paternal ", ["father"]),
        ("maternal ", ["mother"]),
        ("", ["father", "mother"]),
    )
    for one in ("father", "mother")
}
_KIN = _GRANDPARENTS | {
    "father-in-law": [("spouse", "father")],
    "mother-in-law": [("spouse", "mother")],
    "son-in-law": [("daughter", "husband")],
    "daughter-in-law": [("son", "wife")],
    "child-in-law": [("child", "spouse")],
    "brother-in-law": [("spouse", "brother"), ("sister", "husband")],
    "sister-in-law": [("spouse", "sister"), ("brother", "wife")],
    "sibling-in-law": [("spouse", "sibling"), ("sibling", "spouse")],
    "grandchild": [("child", "child")],
    "grandson": [("child", "son")],
    "granddaughter": [("child", "daughter")],
    "uncle": [("father", "brother"), ("mother", "brother")],
    "aunt": [("father", "sister"), ("mother", "sister")],
    "nephew": [("sibling", "son")],
    "niece": [("sibling", "daughter")],
    "stepfather": [("mother", "husband")],
    "stepmother": [("father", "wife")],
    "stepchild": [("spouse", "child")],
}
_WORD = "|".join(_KIN)
_USE = re.compile(rf"(?<=['\u2019]s )(?P<owned>{_WORD})\b|(?<=\bthe )(?P<of>{_WORD})(?= of\b)")


def spelled_out(question: str) -> list[str]:
    """Each thing that it can mean: "A's uncle" is "A's father's brother", or the mother's."""
    if not (use := _USE.search(question)):
        return [question]
    form = "{0}'s {1}" if use["owned"] else "{1} of the {0}"
    before, after = question[: use.start()], question[use.end() :]
    return [before + form.format(*relations) + after for relations in _KIN[use[0]]]
