"""Haystack, and an earlier release of hopgraph, each installed in an environment of its own."""

import subprocess
import sys
from pathlib import Path

from sets import ROOT, WORK

HAYSTACK = ["haystack-ai", "transformers-haystack", "sentence-transformers-haystack"]
MARKDOWN = ["markdown-it-py", "mdit_plain"]  # what its converter asks for
RELEASE = "dafbeab"


def haystack_python() -> Path:
    return _installed("haystack", *HAYSTACK, *MARKDOWN) / "python"


def released_hopgraph() -> Path:
    return _installed(RELEASE, f"git+file://{ROOT}@{RELEASE}") / "hopgraph"


def _installed(name: str, *packages: str) -> Path:
    programs = WORK / name / "bin"
    if not programs.exists():
        subprocess.run([sys.executable, "-m", "venv", WORK / name], check=True)
        install = [programs / "pip", "install", "-q", "-c", ROOT / "constraints.txt", *packages]
        subprocess.run(install, check=True)
    return programs
