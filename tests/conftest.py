import json
import logging
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import settings

from engine.cli import main
from kb.user_cache import cache_folder

SHARED = Path(__file__).resolve().parents[2] / "shared"
CONVERTED = cache_folder("models").absolute()  # like the downloads, they are made only once

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--weights", type=Path, help="A trained folder for tests/quality to judge.")


@pytest.fixture(autouse=True)
def _own_environment(monkeypatch, tmp_path_factory):
    for name in ("INDEX", "TOKEN", "CONTACT", "RESIDENT"):
        monkeypatch.delenv(f"HOPGRAPH_{name}", raising=False)
    cache = tmp_path_factory.mktemp("cache")
    CONVERTED.mkdir(parents=True, exist_ok=True)
    (cache / "models").symlink_to(CONVERTED)
    monkeypatch.setenv("HOPGRAPH_CACHE", str(cache))


@pytest.fixture
def shared():
    if not SHARED.is_dir():
        pytest.skip("the public data sets are not beside the checkout, in ../shared")
    return SHARED


@pytest.fixture
def cli(monkeypatch, capsys):
    """Runs the command in this process, so that the models load only once."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["hopgraph", *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            main()
        out, err = capsys.readouterr()
        code = ended.value.code
        if isinstance(code, str):
            code, err = 1, f"{err}{code}\n"
        return SimpleNamespace(code=code or 0, out=out, err=err)

    yield run
    log = logging.getLogger("hopgraph")
    log.handlers, log.propagate = [], True


@pytest.fixture
def jsonl(tmp_path):
    def write(name, records):
        path = tmp_path / name
        path.write_text("".join(f"{json.dumps(record)}\n" for record in records))
        return path

    return write
