"""The choices that a caller has: parts to do without, concepts, graphs and their formats."""

from enum import StrEnum


class Part(StrEnum):
    """What can be switched off, to measure its worth."""

    LINKS = "links"
    STATE = "state"
    BEAM = "beam"
    HOPS = "hops"
    STEPS = "steps"  # simpler questions, one after another
    CLUES = "clues"
    EXACT = "exact"
    DECODER = "decoder"
    SYSTEM2 = "system2"
    HYBRID = "hybrid"  # hops between text and facts
    EDGES = "edges"  # beyond the first
    PLANS = "plans"  # computing over tables and classes
    GATES = "gates"
    STRUCTURE = "structure"  # nodes are pooled, with no messages


class Knowledge(StrEnum):
    """Which concepts the reader is given."""

    NONE = "none"
    WORDNET = "wordnet"
    NELL = "nell"
    ALL = "all"  # WordNet, and NELL where its table has been built


class GraphName(StrEnum):
    COGNITIVE = "cognitive"
    LINKS = "links"
    SEMANTIC = "semantic"
    CONCEPTS = "concepts"


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"
    DOT = "dot"
    GRAPHML = "graphml"
    HTML = "html"
