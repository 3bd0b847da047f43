"""Writes the sets made from others: a mirrored hybrid, and `office` in print."""

import csv
import html
from hashlib import sha256
from pathlib import Path

import docx
from bs4 import BeautifulSoup, Tag
from markdown_it import MarkdownIt
from pyoxigraph import Literal, NamedNode, RdfFormat, Triple, serialize
from reportlab.lib.pagesizes import A3, A4, landscape
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.platypus import Paragraph, SimpleDocTemplate, Table
from sets import DATA, WORK, gold_file, read, write

from kb.text.names import likeness, plain_title

LABEL = NamedNode("http://www.w3.org/2000/01/rdf-schema#label")
Block = tuple[str, str | list[list[str]]]  # an HTML tag, and its text or its rows


def mirrored(size: int = 150) -> None:
    """The first hop is only in the facts, and the second only in the text."""
    every = [q for q in read(gold_file("2wiki/dev")) if q.get("type") == "compositional"]
    questions = [q for q in every if len(q.get("evidences", ())) == 2][:size]
    hidden, triples = set(), []
    for question in questions:
        subject, relation, value = question["evidences"][0]
        hidden.add(max(question["gold_passages"], key=lambda t: likeness(plain_title(t), subject)))
        ends = [
            NamedNode(f"urn:x:{sha256(name.encode()).hexdigest()[:10]}")
            for name in (subject, value)
        ]
        triples.append(Triple(ends[0], NamedNode(f"urn:x:{relation.replace(' ', '_')}"), ends[1]))
        triples += [
            Triple(n, LABEL, Literal(name)) for n, name in zip(ends, (subject, value), strict=True)
        ]
    texts = {title: text for q in questions for title, text in q["context"] if title not in hidden}
    corpus = ({"id": title, "title": title, "sentences": text} for title, text in texts.items())
    write(WORK / "mirrored/corpus.jsonl", corpus)
    kept = ("_id", "question", "answer")
    write(WORK / "mirrored/dev.jsonl", ({key: q[key] for key in kept} for q in questions))
    serialize(triples, WORK / "mirrored/facts.nt", RdfFormat.N_TRIPLES)


def blocks_of(path: Path) -> list[Block]:
    text = path.read_text(encoding="utf-8-sig")
    if path.suffix == ".csv":
        dialect = csv.Sniffer().sniff(text, ",;")
        return [("table", [row for row in csv.reader(text.splitlines(), dialect) if any(row)])]
    if path.suffix == ".txt":
        return [("p", part) for part in text.split("\n\n")]
    markup = MarkdownIt().enable("table").render(text) if path.suffix == ".md" else text
    tags = ["h1", "h2", "h3", "p", "li", "pre", "dt", "dd", "table"]
    found = BeautifulSoup(markup, "lxml").find_all(tags)
    outermost = (tag for tag in found if not tag.find_parent([*tags, "nav", "footer"]))
    return [(tag.name, _rows(tag) if tag.name == "table" else tag.text) for tag in outermost]


def _rows(table: Tag) -> list[list[str]]:
    return [[cell.text.strip() for cell in row(["td", "th"])] for row in table("tr")]


def save_docx(blocks: list[Block], path: Path) -> None:
    document = docx.Document()
    for tag, content in blocks:
        if isinstance(content, list):
            table = document.add_table(len(content), max(map(len, content)))
            for row, cells in zip(table.rows, content, strict=True):
                for cell, text in zip(row.cells, cells, strict=False):
                    cell.text = text
        else:
            style = f"Heading {tag[1]}" if tag.startswith("h") else None
            document.add_paragraph(" ".join(content.split()), style)
    document.save(str(path))


def save_pdf(blocks: list[Block], path: Path) -> None:
    styles, story = getSampleStyleSheet(), []
    for tag, content in blocks:
        if isinstance(content, list):
            cells = [[Paragraph(html.escape(text)) for text in row] for row in content]
            story.append(Table(cells, style=[("GRID", (0, 0), (-1, -1), 0.5, "black")]))
        else:
            style = styles[f"Heading{tag[1]}" if tag.startswith("h") else "BodyText"]
            story.append(Paragraph(html.escape(content), style))
    is_sheet = [tag for tag, _ in blocks] == ["table"]
    SimpleDocTemplate(str(path), pagesize=landscape(A3) if is_sheet else A4).build(story)


def office() -> None:
    docs = DATA / "office/docs"
    for path in docs.rglob("*.*"):
        for form, save in (("pdf", save_pdf), ("docx", save_docx)):
            copy = (WORK / f"office-{form}" / path.relative_to(docs)).with_suffix(f".{form}")
            copy.parent.mkdir(parents=True, exist_ok=True)
            save(blocks_of(path), copy)


if __name__ == "__main__":
    mirrored()
    office()
