"""A real `add --watch`. Each test waits for its output, so none depends on how fast that comes."""

import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from threading import Timer

import pytest
from filelock import FileLock

import engine
from kb.index.watching import changes_to


@pytest.fixture
def docs(tmp_path):
    (folder := tmp_path / "docs").mkdir()
    (folder / "a.txt").write_text("Ana keeps bees.")
    return folder


@contextmanager
def watching(path, index):
    """Gives a function that reads on to a line with some words, and returns what came."""
    command = [Path(sys.executable).with_name("hopgraph"), "add", path, "--index", index]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    # A shell's background job ignores Ctrl-C, and hands that down.
    heed = {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    with subprocess.Popen([*command, "--watch", "--no-vectors"], **pipes, **heed) as process:

        def until(words):
            said = ""
            while words not in said:
                said += process.stdout.readline() or pytest.fail(f"it ended, after: {said}")
            return said

        (hang := Timer(120, process.kill)).start()
        try:
            until("Watching")
            yield until
        finally:
            process.send_signal(signal.SIGINT)
            process.wait()
            hang.cancel()
    assert process.returncode == 0


def texts(index):
    return [passage["text"] for passage in engine.Engine(index).show()]


def test_the_index_follows_the_folder_that_it_is_in(docs):
    (docs / "photo.png").write_bytes(b"")
    with watching(docs, index := docs / "index") as until:
        (docs / "a.txt").write_text("Ana keeps goats.")
        assert "photo.png" not in until("1 updated")
        (docs.parent / "new").mkdir()
        for number in range(30):
            (docs.parent / f"new/{number}.txt").write_text(f"Note {number}.")
        (docs.parent / "new").rename(docs / "new")
        until("30 added")
        (docs / "new/7.txt").rename(docs / "b.txt")
        until("1 renamed")
        shutil.rmtree(docs / "new")
        until("documents: 2,")
        assert texts(index) == ["Ana keeps goats.", "Note 7."]


def test_it_outlasts_another_writer_and_a_folder_that_is_replaced(docs, tmp_path):
    with watching(docs, index := tmp_path / "index") as until:
        with FileLock(index / "hopgraph.lock"):
            (docs / "b.txt").write_text("Bo grows pears.")
            until("another writer")
        until("1 added")
        docs.rename(tmp_path / "away")
        until("is gone")
        assert len(texts(index)) == 2
        shutil.copytree(tmp_path / "away", tmp_path / "back", ignore=lambda *_: ["b.txt"])
        (tmp_path / "back").rename(docs)
        until("1 removed")
        (docs / "c.txt").write_text("Cy sells nets.")
        until("1 added")


def test_a_lone_file_is_followed_through_an_editors_saves(docs, tmp_path):
    with watching(docs / "a.txt", index := tmp_path / "index") as until:
        for text in ("Ana keeps goats.", "Ana keeps hens."):
            (docs / "draft").write_text(text)
            (docs / "draft").replace(docs / "a.txt")
            until("1 updated")
            assert texts(index) == [text]
        (docs / "a.txt").unlink()
        until("1 removed")


def test_a_burst_is_one_change_and_hidden_files_are_none(docs, tmp_path):
    (other := tmp_path / "other").mkdir()
    (other / "index").mkdir()
    bursts = changes_to([docs, other], passing_over=other / "index")
    assert next(bursts) == {docs, other}
    for file in (other / ".swap", other / "index/x", *(docs / f"{n}.txt" for n in range(50))):
        file.write_text("x")
    assert next(filter(None, bursts)) == {docs}
    assert next(bursts) == set()


def test_a_mistyped_path_fails_at_once(tmp_path, cli):
    done = cli("add", tmp_path / "no/docs", "--index", tmp_path / "i", "--watch")
    assert (done.code, "No such file" in done.err) == (1, True)
