"""Which build of torch `make demo` takes. A stand-in for pip notes what it is asked for."""

import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
PIP = """#!/bin/sh
case "$*" in *--index-url*) asked=index ;; *+cpu*) asked=own ;; *) asked=rest ;; esac
echo $asked >> asked
[ $asked = rest ] || [ $asked = "$HAS_CPU_BUILD" ]
"""


@pytest.mark.parametrize(
    ("index", "has_it", "asked"),
    [
        ("file:///cpu", "own", "own rest"),
        ("file:///cpu", "index", "own index rest"),
        ("file:///cpu", "none", "own index rest"),
        ("", "own", "rest"),
    ],
)
def test_the_cpu_build_is_preferred_and_never_required(tmp_path, index, has_it, asked):
    for name in ("Makefile", "constraints.txt", "setup.cfg"):
        shutil.copy(ROOT / name, tmp_path)
    (programs := tmp_path / ".venv/bin").mkdir(parents=True)
    for name in ("python", "pip"):
        (programs / name).write_text(PIP)
        (programs / name).chmod(0o755)
    make = ["make", ".venv/installed", f"TORCH_CPU_INDEX={index}", f"HAS_CPU_BUILD={has_it}"]
    said = subprocess.run(make, cwd=tmp_path, check=True, capture_output=True, text=True).stderr
    assert (tmp_path / "asked").read_text().split() == asked.split()
    assert ("far larger" in said) == (has_it == "none")
