"""MediaWiki XML dumps, streamed: the latest revision of each article, and the redirects."""

from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element, XMLPullParser

from kb.errors import InputError
from kb.passage import Passage
from kb.readers.compression import opened
from kb.readers.cutting import passages_of
from kb.readers.limits import MAX_LINE_BYTES, MAX_NESTING, megabytes, parsing
from kb.readers.wikitext import wikitext_blocks

_BLOCK = 1 << 18


def read_wiki_dump(path: Path) -> Iterator[Passage]:
    with parsing(path, "a MediaWiki XML dump"):
        for page in _pages(path):
            if page.get("ns", "0") != "0" or not (title := page.get("title")):
                continue
            document = Passage(
                title, title, (), title, str(path), redirect=page.get("redirect", "")
            )
            if document.redirect:
                yield document
            else:
                yield from passages_of(document, wikitext_blocks(page.get("text", "")))


def _pages(path: Path) -> Iterator[dict[str, str]]:
    """Each page's fields by tag. A later revision's text replaces an earlier one's."""
    ancestors: list[Element] = []
    fields: dict[str, str] = {}
    for event, element in _events(path):
        name = element.tag.rpartition("}")[2]
        if event == "start":
            if not ancestors and name != "mediawiki":
                raise InputError(f"{path}: XML, but no MediaWiki dump (RDF/XML must end in .rdf)")
            ancestors.append(element)
            if len(ancestors) > MAX_NESTING:
                raise RecursionError
            continue
        ancestors.pop()
        fields[name] = element.get("title", "") if name == "redirect" else element.text or ""
        if ancestors:
            ancestors[-1].remove(element)
        if name == "page":
            yield fields
            fields = {}


def _events(path: Path) -> Iterator[tuple[str, Element]]:
    parser, since_last_tag = XMLPullParser(("start", "end")), 0  # type: ignore[var-annotated]
    with opened(path) as file:
        while block := file.read(_BLOCK):
            parser.feed(block)
            events = list(parser.read_events())
            since_last_tag = 0 if events else since_last_tag + len(block)
            if since_last_tag > MAX_LINE_BYTES:
                raise InputError(f"{path}: a page is longer than {megabytes(MAX_LINE_BYTES)}")
            yield from events  # type: ignore[misc]
    parser.close()
