"""Kills a writer at seeded moments, while a reader keeps looking."""

import subprocess
import sys
import threading
import time
from random import Random

from kb.errors import StoreError
from kb.index.changes import Additions
from kb.index.local import LocalIndex

KILLS, FILES = 50, 6
WRITER = """
import sys
from pathlib import Path
from kb.index.local import LocalIndex
from kb.index.changes import Additions
print(flush=True)
LocalIndex(Path(sys.argv[1])).add(Additions([Path(sys.argv[2])]))
"""


def write_version(folder, version):
    for number in range(FILES):
        (folder / f"{number}.txt").write_text(f"The edition is v{version}.")
    (folder / "facts.nt").write_text(f'<urn:x:book> <urn:x:edition> "v{version}" .\n')


def editions(index):
    """What each passage and the triple say, in one generation."""
    try:
        return editions_in(index.current())
    except StoreError:  # swept away under the query; the engine also asks once more
        return editions_in(index.current())


def editions_in(stores):
    rows = stores.facts.backend.select("SELECT ?v WHERE { ?s ?p ?v }")
    texts = [hit.passage.text for hit in stores.passages.search("edition", 2 * FILES)]
    return [text.split()[-1].rstrip(".") for text in texts] + [row["v"].value for row in rows]


def add(index, docs, kill_after=None):
    """Returns how long the writer ran, once it had started."""
    with subprocess.Popen(
        [sys.executable, "-c", WRITER, index.root, docs], stdout=subprocess.PIPE
    ) as writer:
        writer.stdout.readline()
        started = time.monotonic()
        if kill_after is not None:
            time.sleep(kill_after)
            writer.kill()
    return time.monotonic() - started


def test_a_killed_add_leaves_the_old_index_or_the_new(tmp_path):
    docs, index, random = tmp_path / "docs", LocalIndex(tmp_path / "index"), Random(0)
    docs.mkdir()
    write_version(docs, 0)
    duration, seen, done = add(index, docs), [], threading.Event()

    def keep_reading(reader):
        while not done.wait(0.02):
            seen.append(editions(reader))

    thread = threading.Thread(target=keep_reading, args=[LocalIndex(index.root)])
    thread.start()
    try:
        for version in range(1, KILLS + 1):
            [before] = set(editions(index))
            write_version(docs, version)
            add(index, docs, kill_after=random.uniform(0, 1.2 * duration))
            assert set(editions(index)) in ({before}, {f"v{version}"})
        assert thread.is_alive()
    finally:
        done.set()
        thread.join()
    assert all(len(found) == FILES + 1 and len(set(found)) == 1 for found in seen)
    index.add(Additions([docs]))
    assert set(editions(index)) == {f"v{KILLS}"}
    assert len(list((index.root / "stores").iterdir())) == 5
    assert len(list((index.root / "archives").iterdir())) == FILES + 1
