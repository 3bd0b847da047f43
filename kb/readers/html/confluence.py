"""Turns the macros of Confluence's storage format into the HTML that they are shown as."""

from kb.readers.html.panels import LABEL
from kb.readers.html.tree import Element, empty, text_of

_SHOWN_ATTRIBUTES = ("ri:content-title", "ri:filename", "ri:username", "ri:space-key", "ri:value")
_TAGS = {
    "ac:plain-text-body": "pre",
    "ac:task-list": "ul",
    "ac:task": "li",
    **dict.fromkeys(["ac:task-body", "ac:link-body", "ac:inline-comment-marker"], "span"),
}
_UNSHOWN = (
    "ac:parameter",
    "ac:task-id",
    "ac:task-uuid",
    "ac:placeholder",
    "ac:adf-attribute",
    "ac:adf-fallback",
)


def unwrap_macros(page: Element) -> None:
    for element in reversed(list(page.iter())):  # the inner ones first
        tag = str(element.tag)
        if tag == "ac:link":
            named = (c.get(name) for c in element for name in _SHOWN_ATTRIBUTES if c.get(name))
            empty(element, text=text_of(element).strip() or next(named, None) or "")
        elif tag in ("ac:structured-macro", "ac:macro"):
            _unwrap(element)
        elif tag in ("ac:emoticon", "ac:image"):
            said = element.get("ac:alt") or element.get("ac:name")
            empty(element, "img")
            element.set("alt", said if said and tag == "ac:image" else f"({said})" if said else "")
        elif tag == "ac:task-status":
            empty(element, text="[x] " if text_of(element).strip() == "complete" else "[ ] ")
        else:
            element.tag = _TAGS.get(tag, element.tag)
    for element in list(page.iter()):
        if element.tag in _UNSHOWN:
            empty(element)


def _unwrap(macro: Element) -> None:
    settings = {c.get("ac:name"): text_of(c) for c in macro if c.tag == "ac:parameter"}
    if all(child.tag == "ac:parameter" for child in macro):  # such as a status, or a ticket's key
        empty(macro, text=f" {settings.get('title') or settings.get('key') or ''} ")
    elif title := settings.get("title"):
        macro.set(LABEL, title)
