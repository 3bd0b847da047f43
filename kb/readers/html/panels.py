"""Accordions and tabs: each panel is content, under the words that open it."""

from kb.readers.characters import tidy
from kb.readers.html.shown import REVEALED
from kb.readers.html.tree import HEADINGS, Element, empty, found, roles, text_of

LABEL = "data-hopgraph-label"  # the heading of an element's content, and of nothing after it
_CONTROLS = """//*[@aria-controls or @aria-expanded or @data-toggle or @data-bs-toggle]
    | //*[@role='tab'] | //button[contains(@class, 'accordion') or contains(@class, 'collaps')]"""
_TARGETS = ("aria-controls", "data-bs-target", "data-target", "href")


def reveal_panels(root: Element) -> None:
    for panel in found(root, "//*[@role='tabpanel' or @role='region']"):
        panel.set(REVEALED, "")
    for details in root.iter("details"):
        if (summary := details.find("summary")) is not None:
            _label(details, summary)
    for tabs in found(root, "//*[contains(@class, 'tabbed-set')]"):  # as MkDocs writes them
        labels, panels = tabs.xpath("label | */label"), tabs.xpath("*/*[@class='tabbed-block']")
        for label, panel in zip(labels, panels, strict=False):
            _label(panel, label)
        for radio in tabs.findall("input"):
            empty(radio)
    controls = found(root, _CONTROLS)
    named = {element.get("id"): element for element in found(root, "//*[@id]")} if controls else {}
    labelled = {e.get("aria-labelledby"): e for e in found(root, "//*[@aria-labelledby]")}
    for control in controls:
        targets = (named.get(control.get(name, "").lstrip("#")) for name in _TARGETS)
        places = [*targets, labelled.get(control.get("id", "")), _beside(control)]
        panel = next((panel for panel in places if panel is not None), None)
        if panel is not None and not _is_menu(control, panel):
            panel.set(REVEALED, "")
            if control.tag not in HEADINGS and not list(control.iterancestors(*HEADINGS, "dt")):
                _label(panel, control)


def _label(panel: Element, control: Element) -> None:
    if panel not in control.iter() and panel.get(LABEL) is None:
        panel.set(LABEL, tidy(text_of(control)))
        empty(control)


def _beside(control: Element) -> Element | None:
    holder = next(control.iterancestors(*HEADINGS, "dt"), control)
    return None if control.get("role") == "tab" else holder.getnext()


def _is_menu(control: Element, panel: Element) -> bool:
    said = f"{roles(control)} {roles(panel)} {panel.tag}"
    return any(word in said for word in ("menu", "dropdown", "navbar", "navigation", "modal")) or (
        panel.tag == "nav" or "aria-haspopup" in control.attrib
    )
