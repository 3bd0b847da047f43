import json

import pytest

import engine


@pytest.fixture
def index(cli, tmp_path):
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs/vans.csv").write_text("Van,Crew\nOtter,Ida\n")
    page = "# Branches\n## Voss\n### Keys\nAsk:\n- Ida Ek\n- Ulf\n"
    page += "## Lund\n### Keys\nSiv Aas has the keys."
    (tmp_path / "docs/branches.md").write_text(page)
    with engine.Engine(tmp_path / "index") as qa:
        qa.add(tmp_path / "docs", {"id": "van", "text": "It is \x1b[2Jgreen."})
    return tmp_path / "index"


def test_show_gives_every_passage_in_order(cli, index, tmp_path):
    lines = list(map(json.loads, cli("show", "--index", index, "--json").out.splitlines()))
    page = str(tmp_path / "docs/branches.md")
    assert lines[1] == {
        "id": f"{page}#1",
        "document": page,
        "file": page,
        "title": "Branches",
        "headings": ["Voss", "Keys"],
        "page": None,
        "row": None,
        "text": "Ask:\n- Ida Ek\n- Ulf",
    }
    assert [(line["file"] is None, line["row"]) for line in lines[::3]] == [
        (True, None),
        (False, 2),
    ]
    assert engine.Engine(index).show() == lines


def test_show_takes_files_folders_and_ids_even_when_the_files_are_gone(
    index, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "docs/vans.csv").unlink()
    qa = engine.Engine(index)
    voss, lund, row = qa.show("docs")
    assert qa.show(tmp_path / "docs/vans.csv", "docs/branches.md#2") == [row, lund]
    assert qa.show([voss["document"]]) == [voss, lund]
    assert [passage["id"] for passage in qa.show("van")] == ["van"]


def test_show_prints_text_for_a_person_and_names_what_it_lacks(cli, index):
    printed = cli("show", "--index", index).out
    assert "  [#1] Voss > Keys\n    Ask:\n    - Ida Ek\n" in printed
    assert "  [#1] row 2\n    Van: Otter; Crew: Ida\n" in printed
    assert "\x1b" not in printed
    missing = cli("show", "van", "nothing.md", "--index", index)
    assert (missing.code, missing.out) == (1, "")
    assert "nothing.md" in missing.err


def test_evidence_has_the_headings_that_tell_sections_apart(index):
    found = engine.Engine(index).answer("Who has the keys in Lund?", min_confidence=0)
    cited = found.to_dict()["evidence"][-1]
    assert (found.text, cited["heading"], cited["headings"]) == (
        "Siv Aas",
        "Keys",
        ["Lund", "Keys"],
    )


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.md", "---\ntitle: A\n---\n"),
        ("a.html", "<script>go()</script>"),
        ("a.csv", ",,\n"),
        ("a.jsonl", ""),
    ],
)
def test_a_file_with_no_text_is_named_and_not_added(cli, tmp_path, name, content):
    (tmp_path / name).write_text(content)
    result = cli("add", tmp_path / name, "--index", tmp_path / "index")
    assert (result.code, "added" in result.out) == (0, False)
    assert f"{name}: no text" in result.err
    assert engine.Engine(tmp_path / "index").info()["files"] == 0


def test_a_file_that_is_emptied_leaves_no_old_text(index, tmp_path):
    (file := tmp_path / "docs/vans.csv").write_text("")
    changes = engine.Engine(index).add(tmp_path / "docs")
    assert changes.empty == changes.removed == [str(file)]
    assert len(engine.Engine(index).show(tmp_path / "docs")) == 2
