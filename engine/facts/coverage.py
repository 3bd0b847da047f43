"""How much of its question a parsed answer accounts for."""

from engine.answers import Answer
from kb.text.words import terms

_SPARE_TERMS = 2  # "who plays" needs no node of a semantic graph, but "born in Leeds" does


def unexplained(parsed: Answer) -> int:
    """How many of the question's terms, beyond a few, no node of its semantic graph has."""
    labelled = terms(" ".join(parsed.graphs["semantic"].label))
    return max(len(set(terms(parsed.question)).difference(labelled)) - _SPARE_TERMS, 0)


def takes_one_hop(parsed: Answer) -> bool:
    return "variable" not in parsed.graphs["semantic"].kind
