import shutil
from itertools import permutations

import pytest
import rdflib

from kb.index import table_stores, triple_files
from kb.index.changes import Additions
from kb.index.local import LocalIndex
from kb.rdf.terms import Sort
from tests.shop import FILES, GRAPH, write_files


@pytest.fixture
def docs(tmp_path):
    return write_files(tmp_path / "docs")


def indexed(folder, *paths):
    index = LocalIndex(folder)
    for path in paths:
        index.add(Additions([path]))
    return index


def shapes(tables):
    columns = tables.catalogue.columns.items()
    return {table.label: (table.rows, [c.label for c in own[1:]]) for table, own in columns}


def keys(tables):
    return {tuple(f"{c.table.label}.{c.label}" for c in key[:2]) for key in tables.catalogue.keys}


def holds(index, text):
    return any(text.encode() in file.read_bytes() for file in index.root.glob("stores/*/**/*.*"))


def test_a_table_is_a_class_with_a_typed_property_for_each_column(tmp_path, docs):
    index = indexed(tmp_path / "index", docs)
    [staff] = (
        own for t, own in index.current().tables.catalogue.columns.items() if t.label == "staff"
    )
    assert (staff[0].table.rows, index.info()["tables"]) == (6, 3)
    assert {c.label: c.sort for c in staff if c.sort in (Sort.NUMBER, Sort.DATE)} == {
        "Staff ID": Sort.NUMBER,
        "Salary": Sort.NUMBER,
        "Started": Sort.DATE,
        "Shop ID": Sort.NUMBER,
    }
    graph = rdflib.Graph().parse(data="\n".join(index.triples()), format="nt")
    salaries = graph.objects(None, rdflib.URIRef(staff[4].property.value), unique=False)
    assert sum(salary.value for salary in salaries) == 193_250


@pytest.mark.parametrize("order", list(permutations(FILES))[::2])
def test_keys_are_found_whatever_order_the_files_came_in(tmp_path, docs, order):
    index = indexed(tmp_path / "index", *(docs / name for name in order))
    assert keys(index.current().tables) == {
        ("evaluation.Staff ID", "staff.Staff ID"),
        ("staff.Shop ID", "shops.Shop ID"),
    }


def test_a_documents_tables_go_by_their_headings(tmp_path):
    (tmp_path / "fees.md").write_text(
        "# Fees\n\n## Rooms\n\n| Room | Rate |\n|-|-|\n| Oak | $5 |\n| Elm | $7 |\n\n"
        "## Parking\n\n| Zone | Bays |\n|-|-|\n| North | 12 |\n"
    )
    tables = indexed(tmp_path / "index", tmp_path / "fees.md").current().tables
    assert shapes(tables) == {"Rooms": (2, ["Room", "Rate"]), "Parking": (1, ["Zone", "Bays"])}


@pytest.mark.parametrize(
    ("days", "warning"),
    [(("01/02/2024", "03/04/2024"), "stays text"), (("45306", "45342"), "has numbers such as")],
)
def test_an_ambiguous_column_is_named_in_a_warning(tmp_path, caplog, days, warning):
    (tmp_path / "due.csv").write_text("Task,Due date\nPaint,{}\nSand,{}\n".format(*days))
    indexed(tmp_path / "index", tmp_path / "due.csv")
    assert f'due.csv: column "Due date" {warning}' in caplog.text


def test_changing_one_file_reloads_only_its_tables(tmp_path, docs, monkeypatch):
    index, loaded, add = indexed(tmp_path / "index", docs), [], table_stores.add_tables
    monkeypatch.setattr(table_stores, "add_tables", lambda *given: loaded.append(1) or add(*given))
    (docs / "shops.csv").write_text("Shop ID,Shop\n1,Quay\n2,Mill\n3,Yard\n")
    (docs / "notes.txt").write_text("No table is in here.")
    index.add(Additions([docs]))
    assert (len(loaded), shapes(index.current().tables)["shops"]) == (1, (3, ["Shop ID", "Shop"]))
    assert sorted(index.triples()) == sorted(indexed(tmp_path / "fresh", docs).triples())


def test_a_removed_table_leaves_nothing_behind(tmp_path, docs):
    index = indexed(tmp_path / "index", docs)
    assert holds(index, "Ghent")
    index.remove([str(docs / "shops.csv")])
    assert not holds(index, "Ghent")
    assert not holds(index, "ghent")
    assert keys(index.current().tables) == {("evaluation.Staff ID", "staff.Staff ID")}
    index.remove([str(docs)])
    assert index.current().tables is None


def test_a_lost_store_of_tables_is_rebuilt_from_the_archives(tmp_path, docs):
    whole = sorted(indexed(tmp_path / "index", docs).triples())
    shutil.rmtree(next((tmp_path / "index").glob("stores/tables-*")))
    assert sorted(LocalIndex(tmp_path / "index").triples()) == whole


def test_a_graphs_classes_are_tables_and_its_vocabulary_is_not(tmp_path):
    (tmp_path / "rivers.ttl").write_text(GRAPH)
    classes = indexed(tmp_path / "index", tmp_path / "rivers.ttl").current().classes
    assert shapes(classes) == {
        "country": (3, ["name", "population"]),
        "river": (3, ["name", "flows through", "length"]),
    }
    assert keys(classes) == {("river.flows through", "country.country")}


@pytest.mark.parametrize("large", [2, 100])
def test_changing_one_rdf_file_reloads_only_it_and_keeps_shared_triples(
    tmp_path, monkeypatch, large
):
    def write(name, *things):
        (tmp_path / name).write_text("".join(f"{t} <urn:x:likes> <urn:x:tea> .\n" for t in things))
        return tmp_path / name

    monkeypatch.setattr(triple_files, "_LARGE", large)
    one, other = (
        write("one.nt", "<urn:a>", "<urn:b>", "<urn:c>"),
        write("other.nt", "<urn:a>", "_:x"),
    )
    index, loaded, load = indexed(tmp_path / "index", other, one), [], triple_files._load
    monkeypatch.setattr(
        triple_files, "_load", lambda *given: loaded.append(given[3]) or load(*given)
    )
    index.add(Additions([write("other.nt", "<urn:d>")]))
    rows = index.current().facts.backend.select("SELECT ?s { ?s ?p ?o }")
    assert sorted(row["s"].value for row in rows) == ["urn:a", "urn:b", "urn:c", "urn:d"]
    assert (loaded, index.info()["triples"]) == ([str(other)], 4)
