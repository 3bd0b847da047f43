import bz2
import re
import zipfile

import pytest

from kb.errors import InputError
from kb.passage_store import PassageStore
from kb.readers import limits
from kb.readers.decoding import stating
from kb.readers.files import read_file


def test_a_stated_encoding_is_used(read):
    with stating("koi8-r"):
        assert read("a.txt", "Привет, мир.".encode("koi8-r"))[0].text == "Привет, мир."


def test_json_lines_may_end_as_on_an_old_mac(read):
    assert [p.text for p in read("a.jsonl", '{"text": "Peña"}\r{"text": "Bo"}')] == ["Peña", "Bo"]


def test_json_lines_may_be_utf16(read):
    assert read("a.jsonl", '{"text": "Peña"}\r\n'.encode("utf-16"))[0].text == "Peña"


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
        ("a.jsonl", '{"text": "A", "links": 4}', 'line 1: "links" must be a list'),
        ("a.yaml", "a: 1\n\tb: 2", "line 2: not valid YAML"),
        ("a.yaml", "&a [*a]", "nested"),
        ("a.json", "// vans\n[]", "no comments"),
        ("a.json", "[1,\n]", "a comma follows the last"),
        ("a.jsonl", '[\n{"a": 1}\n]', r"name it \.json"),
        ("a.md", None, "No such file"),
        ("a.xlsx", "", "the file is empty"),
        ("a.ipynb", "[]", "not a notebook"),
        ("a.xls", "<table><tr><td>a", r"rename it to \.html"),
        ("a.xls", b"\xd0\xcf\x11\xe0 broken", "corrupt"),
        ("a.rtf", "Plain words", "not RTF"),
        *((f"a.{end}", b"PK not really", "corrupt") for end in ("pptx", "odt", "ods", "epub")),
        ("a.pages", b"", "unsupported"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_bad_file_is_named_with_the_reason(read, name, content, reason):
    with pytest.raises(InputError, match=f"{name}.*{reason}"):
        read(name, content)


def test_files_past_a_limit_are_refused(read, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 2000)
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 2000)
    with zipfile.ZipFile(tmp_path / "a.docx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", " " * 3000)
    with pytest.raises(InputError, match="too large when unpacked"):
        read("a.docx")
    with pytest.raises(InputError, match="too large"):
        read("a.txt", "x" * 3000)
