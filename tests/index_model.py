"""Random edits, moves, removals, faults and kills, after each of which the index must equal one
that is built afresh. `benchmarks/kills.py` runs the same for longer.
"""

import multiprocessing
import shutil
import time
import zlib
from collections import Counter
from contextlib import closing, suppress
from random import Random

import numpy as np

from kb.errors import InputError
from kb.index.changes import Additions
from kb.index.local import LocalIndex
from kb.index.recovery import published
from kb.vectors import DIM

WORDS = "otter heron badger university quay ledger oats tide lantern ferry clerk added".split()
EDITS = ("create", "edit", "delete", "rename", "move", "unmount", "give", "withdraw", "remove")
FAULTS = ("truncate", "scramble", "unlink")

# A writer is forked from a process that has imported everything and opened nothing.
_processes = multiprocessing.get_context("forkserver")
_processes.set_forkserver_preload([__name__, "kb.index.generation", "kb.index.sync"])


def embed(texts):
    rows = [np.random.default_rng(zlib.crc32(text.encode())).normal(size=DIM) for text in texts]
    return (rows / np.linalg.norm(rows, axis=1, keepdims=True)).astype(np.float32)


def content(root):
    """All that a question could meet. Passages of equal score come in no fixed order."""
    with closing(LocalIndex(root, embed)) as index:
        stores = index.current()
        facts, passages = stores.facts, stores.passages
        return {
            "counts": index.info() | {"generation": None},
            "read": sorted(index.passages([]), key=lambda passage: passage.key),
            "found": {w: {(p, round(s, 4)) for p, s in passages.search(w, 999)} for w in WORDS},
            "near": {(hit.passage, round(hit.score, 3)) for hit in passages.similar("tide", 999)},
            "tables": sorted(index.triples()),
            "facts": facts and sorted(map(str, facts.backend.select("SELECT * { ?s ?p ?o }"))),
            "names": facts and facts.lookup.known(WORDS),
        }


def write(root, command, started=None):
    if started:
        started.send(None)
    index = LocalIndex(root, embed)
    return index.add(command) if isinstance(command, Additions) else index.remove(command)


class World:
    def __init__(self, folder, seed):
        self.random, self.folder, self.root = Random(seed), folder, folder / "index"
        self.docs, self.records, self.done = folder / "docs", {}, Counter()
        self._serial, self._seconds = 0, 0.05
        for _ in range(6):
            self.create()
        write(self.root, Additions([self.docs]))
        self._content = content(self.root)

    def step(self, fault_share, kill_share):
        edit = self.random.choice(EDITS)
        command = getattr(self, edit)() or Additions([self.docs])
        self.done[edit] += 1
        is_damaged = self.random.random() < fault_share and self._damage()
        before, between = self._content, None
        if self.random.random() < kill_share and self._kill(command):
            between = None if is_damaged else content(self.root)
        with suppress(InputError):  # the other writer had removed it
            write(self.root, command)
        write(self.root, Additions([self.docs]))
        self._content = content(self.root)
        for part, expected in self._afresh().items():
            assert self._content[part] == expected, (part, edit, is_damaged)
        assert between in (None, before, self._content), edit
        assert len(list(self.root.glob("archives/*"))) == len(self._sources())

    def create(self):
        folder = self.docs / self.random.choice(["", "team", "team/old"])
        folder.mkdir(parents=True, exist_ok=True)
        self._fill(folder / self._name(self.random.choice([".txt", ".md", ".csv", ".nt"])))

    def edit(self):
        self._fill(self._some_file())

    def delete(self):
        if len(self._files()) > 5:
            self._some_file().unlink()
            self._prune()

    def rename(self):
        file = self._some_file()
        file.rename(self.docs / self._name(file.suffix))
        self._prune()

    def move(self):
        self.docs = self.docs.rename(self.folder / self._name(""))
        self.random.choice([self.edit, self.delete, self.create])()

    def unmount(self):
        away = self.docs.rename(self.folder / "away")
        self.docs.mkdir()
        assert write(self.root, Additions([self.docs])).skipped
        assert content(self.root) == self._content
        away.replace(self.docs)

    def give(self):
        name = f"note {self.random.randrange(5)}"
        self.records[name] = {"id": name, "text": self._sentence()}
        return Additions(records=[self.records[name]])

    def withdraw(self):
        if self.records:
            return [self.records.pop(self.random.choice(sorted(self.records)))["id"]]
        return None

    def remove(self):
        if len(self._files()) > 5:
            (file := self._some_file()).unlink()
            self._prune()
            return [str(file)]
        return None

    def _damage(self):
        """Chosen by kind and place, since the files' own names are random."""
        sources = self._sources()
        kinds = {
            "manifest": [self.root / "hopgraph.json", self.root / "hopgraph.spare.json"],
            "archive": [self.root / sources[name].archive for name in sorted(sources)],
            "store": [f for f in sorted(self.root.glob("stores/**/*")) if f.is_file()],
        }
        kind, fault = self.random.choice(sorted(kinds)), self.random.choice(FAULTS)
        file = kinds[kind][int(self.random.random() * len(kinds[kind]))]
        whole = file.read_bytes()
        half = len(whole) // 2
        if fault == "unlink":
            file.unlink()
        else:
            file.write_bytes(whole[:half] + (b"\xff" + whole[half + 1 :]) * (fault == "scramble"))
        self.done[f"damaged {kind}"] += 1
        return file

    def _kill(self, command):
        """Whether the writer was still at work."""
        start, started = _processes.Pipe(duplex=False)
        writer = _processes.Process(target=write, args=(self.root, command, started))
        writer.start()
        start.recv()
        begun = time.monotonic()
        writer.join(self.random.uniform(0, 1.2 * self._seconds))
        writer.kill()
        writer.join()
        assert writer.exitcode <= 0
        # The moments follow how long a writer takes on this machine.
        self._seconds = self._seconds * 1.05 if writer.exitcode else time.monotonic() - begun
        self.done["kills"] += bool(writer.exitcode)
        return bool(writer.exitcode)

    def _afresh(self):
        shutil.rmtree(fresh := self.folder / "fresh", ignore_errors=True)
        write(fresh, Additions([self.docs], list(self.records.values())))
        return content(fresh)

    def _sources(self):
        return published(self.root).sources

    def _fill(self, file):
        pick = self.random.choice
        lines = {
            ".txt": [self._sentence()],
            ".md": [f"## {pick(WORDS)}\n\n{self._sentence()}\n" for _ in range(3)],
            ".csv": ["Item,Count", *(f"{pick(WORDS)},{self.random.randrange(99)}" for _ in "abc")],
            ".nt": [f"<urn:x:{pick(WORDS)}> <urn:x:near> <urn:x:{pick(WORDS)}> ." for _ in "abc"],
        }
        file.write_text("\n".join(lines[file.suffix]))

    def _sentence(self):
        return f"The {' '.join(self.random.sample(WORDS, 4))}."

    def _name(self, suffix):
        self._serial += 1
        return f"f{self._serial}{suffix}"

    def _files(self):
        return sorted(path for path in self.docs.rglob("*") if path.is_file())

    def _some_file(self):
        return self.random.choice(self._files())

    def _prune(self):
        """A folder that is left empty would keep its documents."""
        for folder in (self.docs / "team/old", self.docs / "team"):
            with suppress(OSError):
                folder.rmdir()
