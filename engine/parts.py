"""The parts of the pipeline that can be switched on and off."""

from enum import StrEnum


class Part(StrEnum):
    LINKS = "links"
    STATE = "state"
    BEAM = "beam"
    HOPS = "hops"
    CLUES = "clues"
    EXACT = "exact"
    DECODER = "decoder"
    SYSTEM2 = "system2"
    HYBRID = "hybrid"  # hops between text and facts
    EDGES = "edges"  # beyond the first
    GATES = "gates"
    STRUCTURE = "structure"  # nodes are pooled, with no messages


class Knowledge(StrEnum):
    """Which concepts the reader is given."""

    NONE = "none"
    WORDNET = "wordnet"
    NELL = "nell"
    ALL = "all"  # WordNet, and NELL where its table has been built
