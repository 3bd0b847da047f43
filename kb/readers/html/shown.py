"""Which elements a reader of the page takes for content, and what its pictures and controls say."""

import re

from kb.readers.html.tree import HEADINGS, Element, roles, text_of

REVEALED = "data-hopgraph-shown"  # on what is hidden only until it is clicked
_NEVER = frozenset("script style noscript template iframe nav title del s strike rp rt".split())
_CONTENT = ("article", "main", "section", "blockquote", "details")
_UNSHOWN_FIELDS = ("hidden", "password", "submit", "button", "reset")
_CHROME_ROLES = {"navigation", "banner", "contentinfo", "search", "doc-toc"}
_CHROME_CLASSES = {
    *"breadcrumb breadcrumbs navbar nav headerlink mw-editsection".split(),
    *"footnote-back footnote-backref mw-cite-backlink".split(),
}
_UNSEEN_STYLE = re.compile(r"display\s*:\s*none|line-through")
_YES = re.compile(r"(?<![a-z])(tick|check(ed|mark|box-on)?|yes|ok)(?![a-z])")
_NO = re.compile(
    r"(?<![a-z\d])(cross|times|x|xmark|unchecked|checkbox-off|(?<=fa-)square-o|remove|error|close|no)(?![a-z\d])"
)


def is_content(element: Element) -> bool:
    tag, get = element.tag, element.get
    if get(REVEALED) is not None:
        return True
    if tag in _NEVER:
        return False
    if tag == "button":
        is_in_sentence = bool((element.tail or "").strip())
        return is_in_sentence or bool(list(element.iterancestors(*HEADINGS, "summary", "dt", "th")))
    if tag in ("header", "footer") and not list(element.iterancestors(*_CONTENT)):
        return tag == "header" and element.find(".//h1") is not None
    if not element.attrib:
        return True
    return not (
        get("hidden") not in (None, "until-found")
        or get("aria-hidden") == "true"
        or get("role") in _CHROME_ROLES
        or get("id") in ("nav", "footer")
        or _CHROME_CLASSES.intersection(get("class", "").split())
        or _UNSEEN_STYLE.search(get("style", ""))
    )


def symbol(element: Element, in_cell: bool) -> str | None:
    """The words for a picture or a form's field; None for any other element."""
    tag, get = element.tag, element.get
    if tag == "input":
        if get("type", "").lower() in ("checkbox", "radio"):
            return _ticked(element, get("checked") is not None, in_cell)
        return "" if get("type", "").lower() in _UNSHOWN_FIELDS else f" {get('value', '')} "
    if tag == "select":
        return f" {', '.join(map(text_of, element.iterfind('.//option[@selected]')))} "
    if tag == "time" and not text_of(element).strip():
        return str(get("datetime", ""))
    is_icon = tag in ("i", "span", "div") and element.attrib and not (len(element) or element.text)
    if tag == "div" and "checkbox-" not in roles(element):
        return None
    return _picture_words(element, in_cell) if is_icon or tag in ("img", "svg") else None


def _picture_words(picture: Element, in_cell: bool) -> str:
    get = picture.get
    said = get("alt") or get("aria-label") or get("title") or picture.findtext("title") or ""
    files = (address[-60:].rpartition("/")[2] for address in picture.xpath("@src | use/@*"))
    hints = " ".join([said, roles(picture), *files]).lower()
    is_box = re.search("checkbox-(on|off)", hints)
    if (in_cell or is_box) and (
        not said or said[0] in "(:" or said.lower() in ("tick", "check", "cross")
    ):
        if is_box:
            return _ticked(picture, not _NO.search(hints), in_cell)
        said = "No" if _NO.search(hints) else "Yes" if _YES.search(hints) else said
    return f" {said} " if said and (in_cell or picture.tag in ("img", "svg")) else ""


def _ticked(box: Element, is_ticked: bool, in_cell: bool) -> str:
    cell = next(box.iterancestors("td", "th"), None)
    if in_cell and cell is not None and not text_of(cell).strip():
        return " Yes " if is_ticked else " No "
    return " [x] " if is_ticked else " [ ] "
