"""Imports PyG without two parts that hopgraph never uses, and that take most of a cold start.

PyG's `__init__` imports its data sets, and through them transformers; and torch's compiler.
Both still load, as ever, when anybody uses them.
"""

import sys
from importlib import import_module
from types import ModuleType
from typing import Any

_DATA_SETS, _COMPILER = "torch_geometric.datasets", "torch._dynamo"


class _Deferred(ModuleType):
    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):  # as `inspect` asks of every module
            raise AttributeError(name)
        self.withdraw()
        return getattr(import_module(self.__name__), name)

    def withdraw(self) -> None:
        if sys.modules.get(self.__name__) is self:
            del sys.modules[self.__name__]


def import_pyg() -> None:
    if "torch_geometric" in sys.modules:
        return
    import_module("torch")
    deferred = {
        name: _Deferred(name) for name in (_DATA_SETS, _COMPILER) if name not in sys.modules
    }
    sys.modules.update(deferred)
    try:
        vars(import_module("torch_geometric")).setdefault("datasets", deferred[_DATA_SETS])
    finally:
        for module in deferred.values():
            module.withdraw()
