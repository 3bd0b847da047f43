import bz2
import json
import re
import zipfile
from datetime import datetime

import docx
import openpyxl
import pytest
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import PageBreak, Paragraph, SimpleDocTemplate, Table

from kb.errors import InputError
from kb.passage_store import PassageStore
from kb.readers import limits
from kb.readers.decoding import stating
from kb.readers.files import read_file

TABLE = [["name", "home town", "fee"], ["Peña", "Köln", "£1,200"], ["Bo", "Oslo", "007"]]
ROWS = ["name: Peña; home town: Köln; fee: £1,200", "name: Bo; home town: Oslo; fee: 007"]
CSV = 'name,home town,fee\nPeña,Köln,"£1,200"\nBo,Oslo,007\n'
PROSE = (
    "Dr. Ruiz of the U.S. office signed the lease for the warehouse by the river, " * 3 + "at last."
)


@pytest.fixture
def read(tmp_path):
    def passages(name, content=None):
        if content is not None:
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return list(read_file(tmp_path / name))

    return passages


def rows(passages):
    return [passage.text for passage in passages if passage.row]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", CSV),
        ("A.CSV", CSV.replace("\n", "\r\n").encode("utf-8-sig")),
        ("a.csv", CSV.encode("utf-16")),
        ("a.csv", CSV.encode("windows-1252")),
        ("a.csv", "\n".join(map(";".join, TABLE))),
        ("a.csv", "sep=;\n" + "\n".join(map(";".join, TABLE))),
        ("a.tsv", "\n".join(map("\t".join, TABLE))),
        ("a.csv", "Staff list, as of May\n\n" + "\n;;\n".join(map(";".join, TABLE))),
        ("a.csv", "Staff,,\n,,\n" + CSV.replace("\n", "\n\n")),
        ("a.md", "name|home town|fee\n-|-|-\n" + "\n".join(map("|".join, TABLE[1:]))),
        ("a.html", "<table>" + "".join("<tr><td>" + "<td>".join(row) for row in TABLE)),
        ("a.json", json.dumps([dict(zip(TABLE[0], row, strict=True)) for row in TABLE[1:]])),
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(read, name, content):
    assert rows(read(name, content)) == ROWS


def test_no_cell_is_dropped(read):
    assert rows(read("a.csv", "a,b\n1,2,extra\n3\n")) == ["a: 1; b: 2; extra", "a: 3"]
    assert rows(read("b.csv", "Ann,30\nBo,41\n")) == ["Ann; 30", "Bo; 41"]


def test_a_stated_encoding_is_used(read):
    with stating("koi8-r"):
        assert read("a.txt", "Привет, мир.".encode("koi8-r"))[0].text == "Привет, мир."


def test_json_lines_may_be_utf16(read):
    assert read("a.jsonl", '{"text": "Peña"}\r\n'.encode("utf-16"))[0].text == "Peña"


def test_a_workbook_keeps_dates_codes_and_formulas(read, tmp_path):
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.title = "Leases"
    for row in (
        ["Our leases"],
        [],
        ["site", "ends", "code", "share", "sum"],
        ["Dock", datetime(2026, 3, 1), 42, 0.125, "=1+1"],
    ):
        sheet.append(row)
    sheet["C4"].number_format, sheet["D4"].number_format = "00000", "0%"
    book.save(tmp_path / "a.xlsx")
    title, row = read("a.xlsx")
    assert (title.text, row.heading, row.row) == ("Our leases", "Leases", 4)
    assert row.text == "site: Dock; ends: 2026-03-01; code: 00042; share: 12.5%; sum: =1+1"


def test_word_keeps_headings_and_tables_but_not_page_headers(read, tmp_path):
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Confidential"
    document.add_heading("Handbook", 1)
    document.add_heading("Leases", 2)
    document.add_paragraph(PROSE)
    for row, texts in zip(document.add_table(3, 3).rows, TABLE, strict=True):
        for cell, text in zip(row.cells, texts, strict=True):
            cell.text = text
    document.save(tmp_path / "a.docx")
    passages = read("a.docx")
    assert [(p.title, p.heading, p.text) for p in passages] == [
        ("Handbook", "Leases", t) for t in (PROSE, *ROWS)
    ]


@pytest.mark.parametrize("style", [[], [("GRID", (0, 0), (-1, -1), 0.5, "black")]])
def test_a_pdf_keeps_headings_pages_and_tables_but_not_running_lines(read, tmp_path, style):
    def decorate(canvas, page):
        canvas.drawString(72, 810, "Acme, confidential")
        canvas.drawString(72, 30, f"Page {page.page} of 2")

    styles = getSampleStyleSheet()
    story = [
        Paragraph("Handbook", styles["h1"]),
        Paragraph("Leases", styles["h2"]),
        Paragraph(PROSE, styles["BodyText"]),
        PageBreak(),
        Table(TABLE, style=style),
    ]
    SimpleDocTemplate(str(tmp_path / "a.pdf")).build(story, decorate, decorate)
    passages = read("a.pdf")
    assert [(p.title, p.heading, p.page, p.sentences) for p in passages] == [
        ("Handbook", "Leases", page, (text,))
        for page, text in ((1, PROSE), (2, ROWS[0]), (2, ROWS[1]))
    ]


def test_html_keeps_content_and_links_but_not_navigation(read, tmp_path):
    page = """<title>T</title><script>var x</script><nav><a href=home.html>Home</a></nav>
        <h1>Guide</h1><h2>Keys</h2><p>Ask <a href="team/ann%20b.html#top">Ann</a>, <b>not</b> Bo.
        <!-- note --><footer>Legal</footer>"""
    [passage] = read("a.html", page)
    assert (passage.title, passage.heading, passage.text) == ("Guide", "Keys", "Ask Ann, not Bo.")
    assert passage.links == (str(tmp_path / "team" / "ann b.html"),)


def test_a_cell_that_spans_rows_is_in_each(read):
    table = "<table><tr><th>team<th>who<tr><td rowspan=2>Red<td>Ann<tr><td>Bo</table>"
    assert rows(read("a.html", table)) == ["team: Red; who: Ann", "team: Red; who: Bo"]


def test_a_wiki_dump_has_links_and_redirects_but_no_markup(read):
    text = "'''Oslo''' is in [[norway|the north]].&lt;ref&gt;x&lt;/ref&gt;"
    text += " {{cite|y}}[[File:a.png|thumb|A]]"
    dump = f"""<mediawiki xmlns="urn:x"><page><title>Oslo</title><ns>0</ns>
    <revision><text>old</text>
        </revision><revision><text>{text}</text></revision></page>
        <page><title>Christiania</title><ns>0</ns><redirect title="Oslo"/></page>
        <page><title>Talk:Oslo</title><ns>1</ns><revision><text>Chat</text></revision></page></mediawiki>"""
    store = PassageStore.in_memory(read("a.xml.bz2", bz2.compress(dump.encode())))
    [passage] = store.named(["Christiania"], "", 3)[0].passages
    assert (passage.text, passage.links) == ("Oslo is in the north.", ("Norway",))
    assert store.first(5) == [passage]


def test_real_dumps_have_no_markup(shared):
    markup = re.compile(r"\[\[|\]\]|\{\{|\}\}|</?ref|<!--|''|&[a-z]+;|\{\||thumb\||(col|row)span=")
    for dump in sorted((shared / "data" / "wikipedia").glob("*.bz2")):
        texts = [passage.text for passage in read_file(dump)]
        assert len(texts) > 100
        assert [text for text in texts if markup.search(text)] == []


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("a.pdf", b"%PDF-1.4 and no more", "corrupt"),
        ("a.docx", b"PK not really", "corrupt"),
        ("a.xlsx", b"\xd0\xcf\x11\xe0 wrapped", "encrypted"),
        ("a.csv", 'a,b\n1,"open\n2,3\n', "line 2: a quotation mark"),
        ("a.json", '{\n"a": }', "line 2: not valid JSON"),
        ("a.json", "[" * 5000 + "]" * 5000, "nested"),
        ("a.html", "<div>" * 230 + "deep", "nested"),
        ("a.md", "> " * 300 + "deep", "nested"),
        ("a.xml", "<notes/>", "no MediaWiki dump"),
        ("a.xml.bz2", b"BZh9 broken", "corrupt"),
        ("a.txt", b"\x00\x01\x02", "not a text file"),
        ("a.jsonl", '{"title": "No text"}', 'line 1: a document needs "text"'),
        ("a.pptx", b"", "unsupported"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_bad_file_is_named_with_the_reason(read, name, content, reason):
    with pytest.raises(InputError, match=f"{name}.*{reason}"):
        read(name, content)


@pytest.mark.parametrize(("password", "reason"), [(None, "no text"), ("secret", "encrypted")])
def test_a_scan_and_a_locked_pdf_are_refused(read, tmp_path, password, reason):
    canvas = Canvas(str(tmp_path / "a.pdf"), encrypt=password)
    canvas.rect(10, 10, 100, 100, fill=True)
    canvas.save()
    with pytest.raises(InputError, match=reason):
        read("a.pdf")


def test_files_past_a_limit_are_refused(read, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 2000)
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 2000)
    with zipfile.ZipFile(tmp_path / "a.docx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", " " * 3000)
    with pytest.raises(InputError, match="too large when unpacked"):
        read("a.docx")
    with pytest.raises(InputError, match="too large"):
        read("a.txt", "x" * 3000)
