"""A service account reads an index that it does not own, and cannot write."""

import json
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from kb.index.changes import Additions
from kb.index.local import LocalIndex

# Root may do anything, so it becomes `nobody`, once it has imported all that reading takes.
READER = """
import json, os, pathlib, sys
from kb.errors import HopgraphError
from kb.index.local import LocalIndex

def read(root):
    index = LocalIndex(pathlib.Path(root))
    stores = index.current()
    return [
        len(stores.passages.search("university", 9)),
        len(list(index.passages(["memo"]))),
        len(stores.facts.lookup.known(["quay"])),
        len(stores.facts.backend.select("SELECT * { ?s ?p ?o }")),
        len(stores.tables.catalogue.called(["oak"], 9)),
        bool(list(index.triples())) + len(index.corrections.every()),
    ]

read(sys.argv[1])
if os.getuid() == 0:
    os.setgroups([]), os.setgid(65534), os.setuid(65534)
try:
    print(json.dumps(read(sys.argv[2])))
except HopgraphError as error:
    print(json.dumps(str(error)))
"""


@pytest.fixture
def shared_index(handbook):
    with TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)
        root = Path(folder, "index")
        LocalIndex(root).add(Additions([handbook], [{"id": "memo", "text": "Walrus."}]))
        yield root


def read_as_another(filled, root):
    for path in [root, *root.rglob("*")]:
        path.chmod(path.stat().st_mode & ~0o222)
    run = subprocess.run([sys.executable, "-c", READER, filled.root, root], capture_output=True)
    return json.loads(run.stdout or pytest.fail(run.stderr.decode())), run.stderr.decode()


def test_it_is_read_whole_from_its_stores(filled, shared_index):
    assert read_as_another(filled, shared_index) == ([1] * 6, "")


def test_a_store_that_is_its_owners_alone_is_rebuilt_in_memory(filled, shared_index):
    """As format 1 left them."""
    for meta in shared_index.rglob("meta.json"):
        meta.chmod(0)
    found, said = read_as_another(filled, shared_index)
    assert (found, "is its owner's alone" in said) == ([1] * 6, True)


@pytest.mark.parametrize("closed", ["hopgraph.json", "stores", "stores/triples-1/CURRENT"])
def test_what_may_not_be_read_is_named_and_not_called_damaged(filled, shared_index, closed):
    (shared_index / closed).chmod(0)
    said, _ = read_as_another(filled, shared_index)
    assert said.startswith(f"cannot read {shared_index / closed}")
    assert said.endswith("Permission denied")
