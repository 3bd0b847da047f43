import pytest

from kb.index.changes import Additions
from kb.index.local import LocalIndex

STAFF = "The finance lead is {}, who approves every expense above 500 pounds."


@pytest.fixture
def handbook(tmp_path):
    (folder := tmp_path / "m1").mkdir()
    (folder / "staff.md").write_text(STAFF.format("Ann Lee"))
    (folder / "leave.md").write_text("The university grants 25 days of leave.")
    (folder / "fees.csv").write_text("Room,Rate\nOak,5\nElm,7\n")
    (folder / "facts.nt").write_text("<urn:x:University> <urn:x:near> <urn:x:Quay> .\n")
    return folder


@pytest.fixture
def filled(tmp_path, handbook):
    """An index of the handbook, and of one document that has no other copy."""
    LocalIndex(tmp_path / "index").add(Additions([handbook], [{"id": "memo", "text": "Walrus."}]))
    return LocalIndex(tmp_path / "index")


@pytest.fixture
def found():
    def texts(index, word):
        return [hit.passage.text for hit in index.current().passages.search(word, 9)]

    return texts
