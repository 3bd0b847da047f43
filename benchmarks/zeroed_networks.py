"""Zeroes each shipped network in turn, and says which of tests/quality then fail."""

import re
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from safetensors import safe_open
from safetensors.torch import load_file, save_file
from sets import ROOT

from engine.models.weights import SHIPPED


def write_zeroed(path: Path, folder: Path) -> None:
    with safe_open(path, "pt") as file:
        stated = file.metadata()
    tensors = load_file(path)
    zeros = {key: 0 * tensor for key, tensor in tensors.items() if key != "names"}  # of concepts
    save_file(tensors | zeros, folder / path.name, stated)


def main(*networks: str) -> None:
    for path in sorted(SHIPPED.glob("*.safetensors")):
        if networks and path.stem not in networks:
            continue
        with TemporaryDirectory() as folder:
            write_zeroed(path, Path(folder))
            command = [sys.executable, "-m", "pytest", "tests/quality", f"--weights={folder}"]
            run = subprocess.run([*command, "-vv"], cwd=ROOT, capture_output=True, text=True)
        failures = re.findall(r"^FAILED \S+::(.*)", run.stdout, re.MULTILINE)
        print(f"{path.stem}: {'; '.join(failures) or 'NO TEST FAILS'}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
