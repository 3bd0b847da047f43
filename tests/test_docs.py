import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_the_tutorial_does_what_it_shows(cli, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    page = (ROOT / "docs/tutorial.md").read_text(encoding="utf-8")
    for command, shown in re.findall(r"^\$ (.*)\n((?:[^$`].*\n)*)", page, re.MULTILINE):
        if command.startswith("hopgraph"):
            printed = cli(*shlex.split(command)[1:]).out
            assert [line for line in shown.splitlines() if line not in printed] == [], printed
        else:
            subprocess.run(command, shell=True, check=True)
    [program] = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    exec(program, {})


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_to_a_file(page):
    targets = re.findall(r"\]\(([^)#:]+)[)#]", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
