"""Takes footnotes from the end of a page, so that each can be read beside its mark."""

import re
from typing import NamedTuple

from kb.readers.html.tree import HEADINGS, Element, empty, found, roles, text_of

_MARK = re.compile(r"\W*(\d{1,3}|[a-z]{1,2}|note \d+)?\W*")
_LAST_ITEMS = "(//ol)[last()]/li"
_OPENING_MARK = re.compile(r"^\s*(\[\w{1,3}\]|\d{1,3}[.):]|[*†‡]+)\s*")


class Notes(NamedTuple):
    linked: dict[Element, Element | None]  # by the link that is its mark; None if it is elsewhere
    numbers: set[str]  # that paragraphs start with, as notes with no link do


def take_notes(root: Element) -> Notes:
    marks = [link for link in found(root, "//a[contains(@href, '#')]") if _is_mark(link)]
    named = (
        {e.get("id") or e.get("name"): e for e in found(root, "//*[@id or @name]")} if marks else {}
    )
    notes: dict[Element, Element | None] = {}
    taken: dict[str, Element | None] = {}
    for mark in marks:
        if root in mark.iterancestors():  # and not a link back from a note that was taken
            name = mark.get("href").partition("#")[2]
            if name not in taken:
                taken[name] = _taken(named.get(name), mark)
            notes[mark] = taken[name]
    blocks = root.iter("p", "div", "li", "small", "td") if root.find(".//sup") is not None else ()
    openings = (re.match(r"\W*(\d{1,2})", next(block.itertext(), "")) for block in blocks)
    numbers = {opening[1] for opening in openings if opening}
    return Notes(notes, numbers | {str(n) for n, _ in enumerate(found(root, _LAST_ITEMS), 1)})


def _is_mark(link: Element) -> bool:
    if re.search(r"note-?ref", roles(link)) or re.match(r"#_(ftn|edn)\d", link.get("href", "")):
        return True
    parent = link.getparent()
    is_raised = link.find("sup") is not None or (parent is not None and parent.tag == "sup")
    return is_raised and bool(_MARK.fullmatch(text_of(link)))


def _taken(target: Element | None, mark: Element) -> Element | None:
    if target is not None and target.tag in ("a", "sup", "span") and len(text_of(target)) < 8:
        anchor, target = target, next(target.iterancestors("p", "li", "div", "aside"), None)
        empty(anchor)
    if target is None or target in mark.iterancestors() or list(target.iter(*HEADINGS)):
        return None
    note = target.makeelement("div")
    note.text = _OPENING_MARK.sub("", target.text or "")
    note.extend(target)
    for back in note.xpath(".//a[starts-with(@href, '#')] | .//*[@class='label']"):
        if _MARK.fullmatch(text_of(back)):
            empty(back)
    empty(target, target.tag)
    return note
