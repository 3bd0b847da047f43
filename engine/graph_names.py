"""The graphs that an answer can have, and the formats that they can be written in."""

from enum import StrEnum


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
