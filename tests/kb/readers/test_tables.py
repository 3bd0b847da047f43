import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kb.readers.blocks import Paragraph, Table
from kb.readers.tables import table_blocks
from kb.readers.tables.grid import Cell, GridRow

TABLE = [["name", "home town", "fee"], ["Peña", "Köln", "£1,200"], ["Bo", "Oslo", "007"]]
ROWS = ["name: Peña; home town: Köln; fee: £1,200", "name: Bo; home town: Oslo; fee: 007"]
CSV = 'name,home town,fee\nPeña,Köln,"£1,200"\nBo,Oslo,007\n'


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", CSV),
        ("A.CSV", CSV.replace("\n", "\r\n").encode("utf-8-sig")),
        ("a.csv", CSV.encode("utf-16")),
        ("a.csv", CSV.encode("windows-1252")),
        ("a.csv", CSV.replace("ñ", "n\u0303")),
        ("a.csv", CSV.replace("n,", "n, ")),
        ("a.csv", f"```csv\n{CSV}```\n"),
        ("a.csv", "\n".join(map(";".join, TABLE))),
        ("a.csv", "sep=;\n" + "\n".join(map(";".join, TABLE))),
        ("a.tsv", "\n".join(map("\t".join, TABLE))),
        ("a.csv", "Staff list, as of May\n\n" + "\n;;\n".join(map(";".join, TABLE))),
        ("a.csv", "Staff,,\n,,\n" + CSV.replace("\n", "\n\n")),
        ("a.csv", CSV.replace("\nBo", "\n,,\nBo")),
        ("a.csv", "\n".join("," + line for line in ["", *CSV.splitlines()])),
        ("a.md", "name|home town|fee\n-|-|-\n" + "\n".join(map("|".join, TABLE[1:]))),
        ("a.html", "<table>" + "".join("<tr><td>" + "<td>".join(row) for row in TABLE)),
        ("a.json", json.dumps([dict(zip(TABLE[0], row, strict=True)) for row in TABLE[1:]])),
        ("a.jsonl", "\n".join(json.dumps(dict(zip(TABLE[0], r, strict=True))) for r in TABLE[1:])),
        ("a.yml", "".join(f"- name: {a}\n  home town: {b}\n  fee: {c}\n" for a, b, c in TABLE[1:])),
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(read, warned, name, content):
    rows = [passage for passage in read(name, content) if passage.row]
    assert [row.text for row in rows] == ROWS
    assert [row.cells for row in rows] == [tuple(zip(TABLE[0], r, strict=True)) for r in TABLE[1:]]
    assert warned() == []


@pytest.mark.parametrize(
    ("content", "wanted"),
    [
        ("a,b\n1,2,extra\n3\n", ["a: 1; b: 2; extra", "a: 3"]),
        ("Ann,30\nBo,41\n", ["Ann; 30", "Bo; 41"]),
        ("Guest\nAnn\nBo\n", ["Guest: Ann", "Guest: Bo"]),
        ("Made by Vik AS\nOn the first of May\n", ["Made by Vik AS\nOn the first of May"]),
        ("Guests\n\nName\nAnn\nBo\n", ["Guests", "Guests | Name: Ann", "Guests | Name: Bo"]),
        ('Book,By\n"Kelp" again,"Ek, Bo"\n', ['Book: "Kelp" again; By: Ek, Bo']),
        ('Part,Size\nPipe,5" wide\n', ['Part: Pipe; Size: 5" wide']),
        (
            "Van,Ready\nOtter,✓\nTern,✗\n",
            ["Van: Otter; Ready: ✓ (yes)", "Van: Tern; Ready: ✗ (no)"],
        ),
        # Numbers in the header
        (
            "Zone,2,20\nInner,4,30\nOuter,5,44\n",
            ["Zone: Inner; 2: 4; 20: 30", "Zone: Outer; 2: 5; 20: 44"],
        ),
        (",38,40\nBoots,3,1\n", ["Boots; 38: 3; 40: 1"]),
        ("Grain,2023,2024\nOats,30,40\n", ["Grain: Oats; 2023: 30; 2024: 40"]),
        ("Kiln,5%,10%\nEast,1.5,2.5\n", ["Kiln: East; 5%: 1.5; 10%: 2.5"]),
        (
            "Nurse,2025-01-06,2025-01-07\nIda,early,late\n",
            ["Nurse: Ida; 2025-01-06: early; 2025-01-07: late"],
        ),
        (
            "Name,1,Total\nIda,4,9\nUlf,5,7\n",
            ["Name: Ida; 1: 4; Total: 9", "Name: Ulf; 1: 5; Total: 7"],
        ),
        # Headers of two rows, whose merges the format has lost
        (
            "Farm,Spring,,Autumn,\n,Ewes,Rams,Ewes,Rams\nHolm,9,1,8,2\n",
            ["Farm: Holm; Spring Ewes: 9; Spring Rams: 1; Autumn Ewes: 8; Autumn Rams: 2"],
        ),
        (
            "Who,,Where,\nName,Age,Town,Land\nIda,40,Voss,Norway\nUlf,31,Lund,Sweden\n",
            [
                "Who Name: Ida; Who Age: 40; Where Town: Voss; Where Land: Norway",
                "Who Name: Ulf; Who Age: 31; Where Town: Lund; Where Land: Sweden",
            ],
        ),
        ("Boat,Mass,Length\n,kg,(m)\nTern,900,7\n", ["Boat: Tern; Mass (kg): 900; Length (m): 7"]),
        # Lines above the header
        (
            "Exported on,2025-02-01\nTool,Shelf,Maker\nSaw,A,Bahco\nAxe,B,Hultafors\n",
            [
                "Exported on: 2025-02-01",
                "Tool: Saw; Shelf: A; Maker: Bahco",
                "Tool: Axe; Shelf: B; Maker: Hultafors",
            ],
        ),
        (
            "Branch,Visby\n\nTool,Count\nSaw,4\nAxe,2\n",
            ["Branch: Visby", "Tool: Saw; Count: 4", "Tool: Axe; Count: 2"],
        ),
        (
            "Survey,Tool check\nChecked by,Ida Ek\n\nTool,Shelf,Count\nSaw,A,4\n",
            ["Survey: Tool check\nChecked by: Ida Ek", "Tool: Saw; Shelf: A; Count: 4"],
        ),
        # Labels and values
        (
            "Vessel,Nordlys\nSkipper,Ola Berg\nHome port,Bodo\n",
            ["Vessel: Nordlys\nSkipper: Ola Berg\nHome port: Bodo"],
        ),
        (
            "Status,Active\nOwner,Ida Ek\nBudget,400\n",
            ["Status: Active\nOwner: Ida Ek\nBudget: 400"],
        ),
        ("Kick-off,3 May 2025\nVenue,Town hall\n", ["Kick-off: 3 May 2025\nVenue: Town hall"]),
        ("Name:,Ida,Room:,4\nTeam:,Sales,Desk:,B\n", ["Name: Ida\nRoom: 4\nTeam: Sales\nDesk: B"]),
        (
            "Role,Person\nManager,Ida Ek\nDriver,Ulf Alm\n",
            ["Role: Manager; Person: Ida Ek", "Role: Driver; Person: Ulf Alm"],
        ),
        (
            "Wine,Pairing\nPort,Cheese\nSherry,Olives\n",
            ["Wine: Port; Pairing: Cheese", "Wine: Sherry; Pairing: Olives"],
        ),
        ("Land,GDP\nChad,12\nPeru,260\n", ["Land: Chad; GDP: 12", "Land: Peru; GDP: 260"]),
        (
            "Tree,Silver birch\nBark,Thin peeling sheets\nSoil,Light sand\n",
            ["Tree: Silver birch\nBark: Thin peeling sheets\nSoil: Light sand"],
        ),
        (
            "Hull,MV Tern,Flag,Norway\nMast,Ek Ab,Keel,1999\n",
            ["Hull: MV Tern\nFlag: Norway\nMast: Ek Ab\nKeel: 1999"],
        ),
        # Several tables
        (
            "Subject,Tutor\nAlgebra,Ida Ek\nBotany,Ulf Alm\n\nClub,Captain\nChess,Siv Aas\nRowing,Jon Vik\n",
            [
                "Subject: Algebra; Tutor: Ida Ek",
                "Subject: Botany; Tutor: Ulf Alm",
                "Club: Chess; Captain: Siv Aas",
                "Club: Rowing; Captain: Jon Vik",
            ],
        ),
        (
            "Driver,Km\nIda Ek,40\nClients\nClient,Credit\nVik AS,500\n",
            ["Driver: Ida Ek; Km: 40", "Clients", "Clients | Client: Vik AS; Credit: 500"],
        ),
        (
            "Dish,Cook,Fee\nSoups\nLeek,Ida,6\nPies\nLeek,Ulf,9\n",
            ["Soups | Dish: Leek; Cook: Ida; Fee: 6", "Pies | Dish: Leek; Cook: Ulf; Fee: 9"],
        ),
        (
            "Pupil,Tutor\nIda Ek,Ulf Alm\nSiv Aas,Per Moe\n\nVessel,Skipper\nNordlys,Ola Berg\n",
            [
                "Pupil: Ida Ek; Tutor: Ulf Alm",
                "Pupil: Siv Aas; Tutor: Per Moe",
                "Vessel: Nordlys; Skipper: Ola Berg",
            ],
        ),
        (
            "May\nCrop,Tons\nOats,4\n\nJune\nCrop,Tons\nOats,6\n\nWeighed on the farm.\n",
            [
                "May",
                "May | Crop: Oats; Tons: 4",
                "June",
                "June | Crop: Oats; Tons: 6",
                "Weighed on the farm.",
            ],
        ),
        (
            "Crop,Tons,,Barn,Town\nOats,4,,Red,Voss\nRye,6,,,\n",
            ["Crop: Oats; Tons: 4", "Crop: Rye; Tons: 6", "Barn: Red; Town: Voss"],
        ),
        ("Crop,May,,June,July\nOats,4,,5,6\n", ["Crop: Oats; May: 4; June: 5; July: 6"]),
        (
            "Crop,Barn,Tons\nOats,Red,4\nRye,Old,6\n\nTotal,10\nApproved by,Ida Ek\n",
            [
                "Crop: Oats; Barn: Red; Tons: 4",
                "Crop: Rye; Barn: Old; Tons: 6",
                "Total: 10\nApproved by: Ida Ek",
            ],
        ),
        (
            "Crop,Tons\nOats,4\n\nSouth farm\nRye,6\n",
            ["Crop: Oats; Tons: 4", "South farm | Crop: Rye; Tons: 6"],
        ),
    ],
)
def test_each_value_has_its_own_label(shown, content, wanted):
    assert shown("a.csv", content) == wanted


@pytest.mark.parametrize(
    ("rows", "wanted"),
    [
        (
            "<th>team<th>who<tr><td rowspan=2>Red<td>Ann<tr><td>Bo",
            ["team: Red; who: Ann", "team: Red; who: Bo"],
        ),
        ("<th>Day<th>AM<th>PM<tr><td>Mon<td colspan=2>Shut", ["Day: Mon; AM: Shut; PM: Shut"]),
        (
            "<th rowspan=2>Mill<th colspan=2>Sacks<tr><th>Oats<th>Rye<tr><td>Elm<td>4<td>6",
            ["Mill: Elm; Sacks Oats: 4; Sacks Rye: 6"],
        ),
        (
            "<th colspan=2>Rota<tr><th>Day<th>Who<tr><td>Mon<td>Ida",
            ["Rota", "Rota | Day: Mon; Who: Ida"],
        ),
        (
            "<th>Day<th>Who<tr><td colspan=2>Voss<tr><td>Mon<td>Ida<tr><td colspan=2>Lund<tr><td>Mon<td>Ulf",
            ["Voss | Day: Mon; Who: Ida", "Lund | Day: Mon; Who: Ulf"],
        ),
        (
            "<td>Project<td colspan=2>Atlas<tr><td>Task<td>Owner<td>Due<tr><td>Dig<td>Ida<td>4 May",
            ["Project: Atlas", "Task: Dig; Owner: Ida; Due: 4 May"],
        ),
        ("<th>Item<th>Count<th>Fee<tr><td colspan=2>Total<td>9", ["Item: Total; Fee: 9"]),
        ("<th>Hull<td>Oak<tr><th>Mast<td>Pine", ["Hull: Oak\nMast: Pine"]),
        ("<td><b>Hull</b><td>Oak<tr><td><b>Mast</b><td>Pine", ["Hull: Oak\nMast: Pine"]),
        ("<th><th><tr><td>Ida<td>Voss<tr><td>Ulf<td>Lund", ["Ida: Voss\nUlf: Lund"]),
        (
            "<th>Owner<th>Ida Ek<tr><td>Status<td>Open<tr><td>Due<td>May",
            ["Owner: Ida Ek\nStatus: Open\nDue: May"],
        ),
        ("<th>Van<th>Crew<tr><td>Otter<td><ul><li>Ida<li>Ulf</ul>", ["Van: Otter; Crew: Ida, Ulf"]),
        (
            "<th>Van<th>Crew<tr><td>Otter<td><table><tr><th>Job<th>Name<tr><td>Cook<td>Ida</table>",
            ["Van: Otter", "Crew | Van: Otter; Job: Cook; Name: Ida"],
        ),
        (
            "<td><h2>Vans</h2><p>We have two.<td><h2>Boats</h2><p>One.",
            ["Vans | We have two.", "Boats | One."],
        ),
    ],
)
def test_spans_marks_and_nesting_are_read(shown, rows, wanted):
    assert shown("a.html", f"<table><tr>{rows}</table>") == wanted


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("Ida,Voss,30\nUlf,Lund,41\n", "row 1 ('Ida') looks like values"),
        (
            "Pupil,Tutor\nIda Ek,Ulf Alm\n\n\nSiv Aas,Per Moe\nEva Ros,Jon Vik\n",
            "row 5 ('Siv Aas') follows a gap",
        ),
        ("Crop,Tons,,Barn,Town\nOats,4,,Red,Voss\n", "column 4"),
        ("mass,span\nTern,1,80\nGull,9,140\n", "a name too few"),
        ("Wine,Pairing\nPort,Cheese\nSherry,Olives\n", "row 1 ('Wine') was read as a header"),
    ],
)
def test_what_could_be_read_in_two_ways_is_pointed_out(read, warned, content, cause):
    read("a.csv", content)
    [message] = warned()
    assert "a.csv: " in message
    assert cause in message


def test_rows_know_their_table_however_long_it_is(read):
    lines = ["Crop,Tons", *(f"Oats,{n}" for n in range(1200)), "", "Barn,Town", "Red,Voss"]
    rows = read("a.csv", "\n".join(lines))
    assert [row.table for row in rows] == [1] * 1200 + [2]
    assert (rows[-1].row, rows[-1].cells) == (1204, (("Barn", "Red"), ("Town", "Voss")))


def test_a_long_row_repeats_its_key_and_keeps_its_cells_once(read):
    first, *later = read("a.csv", "Ticket,Story\nT-7," + "The pump leaked again. " * 150)
    assert later
    assert {passage.sentences[0] for passage in [first, *later]} == {"Ticket: T-7"}
    assert [len(passage.cells) for passage in [first, *later]] == [2] + [0] * len(later)


_WORDS = ["", "", "", "Name", "Total", "Oats", "Ida Ek", "2024", "4.5", "12", "kg", "Owner:", "n/a"]


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.lists(st.lists(st.sampled_from(_WORDS), max_size=7), max_size=9), st.booleans())
def test_any_grid_is_read_to_its_last_row(grid, is_bold):
    rows = [GridRow([Cell(t, is_bold and n == 1) for t in row], n) for n, row in enumerate(grid, 1)]
    said = []
    for block in table_blocks(rows):
        said += [block.text] if isinstance(block, Paragraph) else []
        if isinstance(block, Table):
            said += [
                *block.captions,
                *(t for row in block.rows for cell in row.cells for t in cell),
            ]
    last = next((row for row in reversed(grid) if any(row)), [])
    once = [text for text in last if sum(row.count(text) for row in grid) == 1]
    assert [text for text in once if text.rstrip(":") not in " ".join(said)] == []
