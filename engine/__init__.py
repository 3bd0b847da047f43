"""hopgraph: multi-hop question answering that shows the graph behind every answer.

The names listed here are the public interface. Every submodule is private.
"""

from engine import _shadowing

_shadowing.check()

from engine.answers import Answer  # noqa: E402
from engine.api import Engine, answer  # noqa: E402
from kb.errors import HopgraphError  # noqa: E402

__all__ = ["Answer", "Engine", "HopgraphError", "answer"]
