"""`ask` and `search` through the resident process."""

import json
import os
import socket
import tempfile
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from engine.cli.resident import address, client
from engine.demo import EXAMPLES
from tests.shop import write_files

SIGNED = "Who signed the lease?"


def residents():
    children = psutil.Process().children()
    alive = (child for child in children if child.status() != psutil.STATUS_ZOMBIE)
    return [child for child in alive if "engine.cli.resident.process" in child.cmdline()]


@pytest.fixture(scope="module", autouse=True)
def _own_runtime_folder():
    """A socket's path must be short."""
    with tempfile.TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_RUNTIME_DIR", folder)
        yield
        for process in residents():
            process.kill()


@pytest.fixture
def only_resident(cli, monkeypatch):
    """Runs a command that may not fall back on an engine of its own."""

    def run(*arguments):
        with monkeypatch.context() as patch:
            patch.setattr(client, "result_of", None)
            return cli(*arguments, "--resident")

    return run


def timeless(ran):
    with suppress(ValueError):
        ran.out = json.loads(ran.out) | {"seconds": 0}
    return ran


def test_the_output_is_the_same(cli, only_resident, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cli("add", write_files(tmp_path / "docs"), "--index", "index")
    Path("note.txt").write_text("The lease was signed by Ingrid Aas.")
    commands = [
        *(["ask", question, *flag] for question in EXAMPLES[:3] for flag in ([], ["--json"])),
        ["ask", "How many shops are there in each city?", "--index", "index"],
        ["ask", SIGNED, "--context", "note.txt", "--json"],
        ["ask", SIGNED, "--context", "note.txt", "--min-confidence", "1"],
        ["ask", SIGNED, "--index", "absent"],
        ["ask", SIGNED, "--weights", "docs"],
        ["ask", " "],
        ["search", "shops", "--index", "index", "--limit", "2"],
    ]
    for command in commands:
        assert timeless(only_resident(*command)) == timeless(cli(*command))
    assert len(residents()) == 1


def test_it_sees_each_add_and_each_callers_environment(cli, only_resident, tmp_path, monkeypatch):
    for name in ("Ingrid Aas", "Tomas Berg"):
        (tmp_path / "lease.txt").write_text(f"The lease was signed by {name}.")
        cli("add", tmp_path / "lease.txt", "--index", tmp_path / "index")
        monkeypatch.setenv("HOPGRAPH_INDEX", str(tmp_path / "index"))
        assert only_resident("ask", SIGNED).out.startswith(name)
    monkeypatch.delenv("HOPGRAPH_INDEX")
    assert "demo" in only_resident("ask", SIGNED).err
    assert not [f for f in residents()[0].open_files() if f.path.startswith(str(tmp_path))]


def test_it_is_off_unless_turned_on(cli, monkeypatch):
    asked = []
    monkeypatch.setattr(client, "_reply_to", lambda call: asked.append(call) or {"result": []})
    cli("search", "first")
    monkeypatch.setenv("HOPGRAPH_RESIDENT", "1")
    cli("search", "second")
    cli("search", "third", "--no-resident")
    cli("search", "fourth", "--context", "/dev/null")
    assert [call["arguments"][0] for call in asked] == ["second"]


def test_an_upgrade_a_kill_and_a_rude_caller_are_survived(only_resident, tmp_path, monkeypatch):
    def asked():
        assert "absent" in only_resident("ask", SIGNED, "--index", tmp_path / "absent").err
        return max(residents(), key=psutil.Process.create_time)

    first = asked()
    with socket.socket(socket.AF_UNIX) as line:
        line.connect(str(address.socket_path()))
        line.sendall(b"half a requ")
    assert asked() == first
    stamps = iter(["upgraded", address.installation()])
    with monkeypatch.context() as patch:
        patch.setattr(client, "installation", stamps.__next__)
        second = asked()
    first.wait(60)
    second.kill()
    second.wait(60)
    assert asked() not in (first, second)


def test_it_goes_when_idle_and_leaves_no_socket(only_resident, tmp_path, monkeypatch):
    monkeypatch.setenv("HOPGRAPH_RESIDENT_IDLE", "1")
    only_resident("ask", SIGNED, "--index", tmp_path / "absent")
    assert psutil.wait_procs(residents(), 60)[1] == []
    assert not address.socket_path().exists()
    monkeypatch.setenv("HOPGRAPH_RESIDENT_IDLE", "soon")
    assert "HOPGRAPH_RESIDENT_IDLE must be" in only_resident("ask", SIGNED).err


@pytest.mark.parametrize("is_link", [False, True])
def test_a_folder_that_others_can_enter_is_not_used(cli, tmp_path, monkeypatch, is_link):
    monkeypatch.setenv("XDG_RUNTIME_DIR", str(tmp_path))
    folder = tmp_path / f"hopgraph-{os.getuid()}"
    if is_link:
        folder.symlink_to(tmp_path)
    else:
        folder.mkdir()
        folder.chmod(0o755)
    ran = cli("ask", EXAMPLES[0], "--resident")
    assert ran.out.startswith("Todd Phillips")
    assert "not this user's alone" in ran.err


def test_another_precision_or_installation_has_another_process(monkeypatch, tmp_path):
    path = address.socket_path()
    assert path.parent.stat().st_mode & 0o777 == 0o700
    monkeypatch.setenv("HOPGRAPH_PRECISION", "fp32")
    assert address.socket_path() != path
    (libraries := tmp_path / "site-packages").mkdir()
    os.utime(libraries, (0, 0))
    monkeypatch.syspath_prepend(libraries)
    before = address.installation()
    (libraries / "torch-99.dist-info").mkdir()
    assert address.installation() != before
