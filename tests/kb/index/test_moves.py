"""Files that have moved, vanished, or are only away."""

import json
import shutil

import pytest

from kb.errors import InputError
from kb.index.changes import Additions
from kb.index.local import LocalIndex


def rename_the_lead(folder):
    (folder / "staff.md").write_text(
        (folder / "staff.md").read_text().replace("Ann Lee", "Bo Chan")
    )


def leads(index):
    return [(p.source, p.text.split()[4]) for p in index.passages([]) if "lead" in p.text]


@pytest.mark.parametrize("inner", ["", "mounted"])
def test_a_folder_that_is_empty_now_keeps_its_documents(cli, handbook, tmp_path, inner):
    share = handbook / inner
    share.mkdir(exist_ok=True)
    (share / "deep").mkdir()
    (share / "deep/a.txt").write_text("Oats.")
    options = ("--index", tmp_path / "i")
    cli("add", handbook, "--no-vectors", *options)
    before = cli("show", *options).out
    shutil.rmtree(share)
    share.mkdir()
    (share / ".DS_Store").touch()
    done = cli("add", handbook, "--no-vectors", *options)
    assert (done.code, cli("show", *options).out) == (1, before)
    assert f"`hopgraph remove {share} --index {tmp_path / 'i'}`" in done.err
    assert cli("remove", share, *options).code == 0
    assert "Oats" not in cli("show", *options).out


def test_files_that_moved_out_of_a_folder_leave_nothing_to_keep(filled, handbook):
    (handbook / "old").mkdir()
    (handbook / "leave.md").rename(handbook / "old/leave.md")
    filled.add(Additions([handbook]))
    (handbook / "old/leave.md").rename(handbook / "holidays.md")
    changes = filled.add(Additions([handbook]))
    assert (len(changes.renamed), changes.skipped) == (1, [])


@pytest.mark.parametrize("given", ["m2", ".", "m2/*"])
def test_a_moved_folder_is_followed_through_an_edit(filled, handbook, tmp_path, given):
    rename_the_lead(moved := handbook.rename(tmp_path / "m2"))
    changes = filled.add(Additions(list(tmp_path.glob(given)) if given != "." else [tmp_path]))
    assert (len(changes.renamed), changes.added, changes.vanished) == (4, [], [])
    assert leads(filled) == [(str(moved / "staff.md"), "Bo")]


def test_so_is_one_with_a_single_file(handbook, tmp_path):
    for name in ("leave.md", "fees.csv", "facts.nt"):
        (handbook / name).unlink()
    (index := LocalIndex(tmp_path / "index")).add(Additions([handbook]))
    rename_the_lead(moved := handbook.rename(tmp_path / "m2"))
    index.add(Additions([moved]))
    assert leads(index) == [(str(moved / "staff.md"), "Bo")]


def test_what_was_deleted_in_a_move_is_removed(filled, handbook, tmp_path):
    (handbook.rename(tmp_path / "m2") / "leave.md").unlink()
    assert filled.add(Additions([tmp_path / "m2"])).removed == [str(handbook / "leave.md")]


@pytest.mark.parametrize("carry", [shutil.move, shutil.copytree])
def test_a_project_is_moved_or_copied_with_its_index(handbook, tmp_path, carry):
    (project := tmp_path / "project").mkdir()
    LocalIndex(project / "index").add(Additions([handbook.rename(project / "docs")]))
    carry(project, other := tmp_path / "other")
    rename_the_lead(other / "docs")
    (index := LocalIndex(other / "index")).add(Additions([other / "docs"]))
    assert leads(index) == [(str(other / "docs/staff.md"), "Bo")]


def test_a_link_that_leads_elsewhere_takes_its_documents_along(handbook, tmp_path):
    (link := tmp_path / "current").symlink_to(handbook)
    (index := LocalIndex(tmp_path / "index")).add(Additions([link]))
    (later := tmp_path / "v2").mkdir()
    (later / "staff.md").write_text("The finance lead is Bo.")
    link.unlink()
    link.symlink_to(later)
    index.add(Additions([link]))
    assert [passage.source for passage in index.passages([])] == [str(later / "staff.md")]


def test_a_link_that_is_left_in_a_moved_folders_place_doubles_nothing(filled, handbook, tmp_path):
    handbook.symlink_to(handbook.rename(tmp_path / "m2"))
    assert len(filled.add(Additions([tmp_path / "m2"])).renamed) == 4


def test_a_copy_beside_its_original_is_no_move(filled, handbook, tmp_path):
    shutil.copytree(handbook, tmp_path / "m2")
    assert len(filled.add(Additions([tmp_path / "m2"])).added) == 4
    assert len(leads(filled)) == 2


def test_other_files_of_the_same_names_are_no_move(filled, handbook, tmp_path):
    handbook.rename(tmp_path / ".away")
    (other := tmp_path / "other").mkdir()
    for name in ("staff.md", "leave.md", "fees.csv"):
        (other / name).write_text("Our sailing club meets on the quay, in any weather.")
    changes = filled.add(Additions([other]))
    assert (len(changes.added), len(changes.vanished), len(leads(filled))) == (3, 4, 1)


def test_a_scratch_file_is_not_replaced_by_the_next_of_its_name(tmp_path):
    index = LocalIndex(tmp_path / "index")
    for number in (1, 2):
        (upload := tmp_path / f"{number}/invoice.txt").parent.mkdir()
        upload.write_text(f"Invoice {number} is due in thirty days.")
        index.add(Additions([upload]))
        shutil.rmtree(upload.parent)
    assert index.info()["documents"] == 2


def test_add_and_info_name_what_has_vanished(cli, filled, handbook, tmp_path):
    shutil.rmtree(handbook)
    (note := tmp_path / "note.txt").write_text("Oats.")
    said = f"{handbook}, with 4 files, has vanished"
    assert said in cli("add", note, "--no-vectors", "--index", filled.root).err
    note.unlink()
    shown = cli("info", "--json", "--index", filled.root)
    assert json.loads(shown.out)["vanished"] == 5
    assert said in shown.err
    assert f"{note} has vanished" in shown.err


@pytest.mark.parametrize("given", ["m1", "m1/link.txt"])
def test_a_linked_file_is_one_source_and_is_removed_by_its_name(handbook, monkeypatch, given):
    monkeypatch.chdir(top := handbook.parent)
    (top / "target.txt").write_text("Oats.")
    (handbook / "link.txt").symlink_to(top / "target.txt")
    index = LocalIndex(top / "index")
    for path in (given, "m1", "m1/link.txt"):
        index.add(Additions([top / path]))
    assert [p.text for p in index.passages(["m1/link.txt"])] == ["Oats."]
    assert index.remove(["m1/link.txt"]).removed == [str(handbook / "link.txt")]
    assert "Oats." not in [passage.text for passage in index.passages([])]


def test_a_link_to_itself_is_an_error_and_can_be_removed(filled, handbook, tmp_path):
    (loop := tmp_path / "loop").symlink_to(loop)
    with pytest.raises(InputError, match="has no file"):
        filled.remove([str(loop)])
    with pytest.raises(InputError, match="symbolic links"):
        filled.add(Additions([loop]))
    (handbook / "leave.md").unlink()
    (handbook / "leave.md").symlink_to(handbook / "leave.md")
    assert filled.remove([str(handbook / "leave.md")]).removed == [str(handbook / "leave.md")]


def test_a_moved_file_keeps_the_encoding_that_was_stated(handbook, tmp_path):
    (handbook / "note.txt").write_bytes("Привет, мир.".encode("koi8-r"))
    (index := LocalIndex(tmp_path / "index")).add(Additions([handbook], encoding="koi8-r"))
    index.add(Additions([handbook.rename(tmp_path / "m2")]))
    assert [p.text for p in index.passages([str(tmp_path / "m2/note.txt")])] == ["Привет, мир."]


def test_an_index_that_moved_alone_removes_nothing_for_its_new_neighbours(filled, tmp_path):
    (neighbour := tmp_path / "elsewhere/m1").mkdir(parents=True)
    index = LocalIndex(filled.root.rename(tmp_path / "elsewhere/index"))
    with pytest.raises(InputError, match="has no file"):
        index.remove([str(neighbour)])


def test_a_link_that_has_changed_still_names_what_it_gave(handbook, tmp_path):
    (link := tmp_path / "current").symlink_to(handbook)
    (index := LocalIndex(tmp_path / "index")).add(Additions([link]))
    link.unlink()
    link.symlink_to(tmp_path / "v2")
    assert len(index.remove([str(link)]).removed) == 4
