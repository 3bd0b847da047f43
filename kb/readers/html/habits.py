"""Restates in plain HTML what editors and themes say with classes and styles."""

import re

from lxml import etree

from kb.readers.html.panels import LABEL
from kb.readers.html.tree import Element, empty, found, text_of

_CLASS_RULE = re.compile(r"(?:^|\})\s*(?:span|p)?\.([\w-]+)\s*\{([^{}]*)(?=\})")
_MEANINGFUL = re.compile(r"line-through|vertical-align\s*:\s*su[pb]|font-weight\s*:\s*\w+")
_CHIP = re.compile(r"(?<![a-z])(badge|chip|pill|tag|label|selected-value)(?![a-z])")
_WORD_LEVEL = re.compile(r"mso-list:\s*l\d+ level(\d)")


def restate(page: Element) -> None:
    sheets = (
        rule for style in page.iter("style") for rule in _CLASS_RULE.findall(style.text or "")
    )
    looks = {name: ";".join(said) for name, rule in sheets if (said := _MEANINGFUL.findall(rule))}
    looks |= dict.fromkeys(["line-through", "text-decoration-line-through"], "line-through")
    for element in found(page, "//*[@class]"):
        classes = element.get("class", "").split()
        if styles := [looks[name] for name in classes if name in looks]:
            element.set("style", ";".join([*styles, element.get("style", "")]))
        _restate_class(element, classes)
    for heading in found(page, "//*[@role='heading']"):
        heading.tag = f"h{level if (level := heading.get('aria-level')) in list('123456') else 2}"
    for item in found(page, "//p[contains(@style, 'mso-list')]"):
        _restate_word_item(item)
    for holder in found(page, "//*[math]"):  # hidden behind a picture of itself
        holder.attrib.clear()


def _restate_class(element: Element, classes: list[str]) -> None:
    if element.tag == "p" and {"title", "MsoTitle"} & {*classes}:
        if not element.xpath("boolean(preceding::p[normalize-space()] | preceding::h1)"):
            element.tag = "h1"
            element.set("class", "title")
    elif "card" in classes and (headers := element.xpath("*[contains(@class, 'card-header')]")):
        if not headers[0].xpath(".//button | .//a | .//ul"):
            element.set(LABEL, " ".join(text_of(headers[0]).split()))
            empty(headers[0])
    elif "linenos" in classes:
        empty(element, element.tag)
    elif element.tag == "span" and _CHIP.search(" ".join(classes)) and not element.tail:
        element.tail = " "


def _restate_word_item(item: Element) -> None:
    for bullet in item.xpath(".//span[contains(translate(@style, ' ', ''), 'mso-list:Ignore')]"):
        empty(bullet)
    level = _WORD_LEVEL.search(item.get("style", ""))
    text, children, inner = item.text, list(item), item
    empty(item, "div")
    for tag in ("ul", "li") * int(level[1] if level else 1):
        inner = etree.SubElement(inner, tag)
    inner.text = text
    inner.extend(children)
