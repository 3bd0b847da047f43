"""hopgraph's packages have short names, which a user's own `graphs.py` can hide."""

from importlib.util import find_spec
from pathlib import Path


def check() -> None:
    home = Path(__file__).resolve().parent.parent
    for name in ("kb", "graphs", "nn"):
        spec = find_spec(name)
        if spec and spec.origin and Path(spec.origin).resolve().parent != (home / name).resolve():
            raise ImportError(
                f"{spec.origin} shadows hopgraph's own `{name}` package; "
                "rename it, or run from another folder"
            )
