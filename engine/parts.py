"""The parts of the pipeline that `eval --without` can switch off."""

from enum import StrEnum


class Part(StrEnum):
    LINKS = "links"
    STATE = "state"
    BEAM = "beam"
    HOPS = "hops"
    CLUES = "clues"
    EXACT = "exact"
    SYSTEM2 = "system2"
    EDGES = "edges"  # beyond the first
    GATES = "gates"
    STRUCTURE = "structure"  # nodes are pooled, with no messages
