"""Takes out what a site's generator would have replaced: template tags, imports and components."""

import html
import re
from functools import partial

from kb.readers.html.panels import LABEL
from kb.readers.markdown.rewriting import Rule, applied

_BRACES = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+\}"
_TAG = r"""\{\{[<%](?s:.{1,1000}?)[>%]\}\} | \{%(?s:.{1,1000}?)%\} | <%(?s:.{1,1000}?)%>
    | (?<!\$)(?<!\\frac)\{\{[^{}]{1,300}\}\}\}?"""
_COMPONENT = rf"""</?[A-Z][a-z][\w.]*(?:\s(?:[^<>{{}}"']|"[^"]*"|'[^']*'|{_BRACES})*+)?/?>"""
_SILENT = [
    Rule("endcomment", r"\{%-?\s*comment\s*-?%\}(?s:.*?)\{%-?\s*endcomment\s*-?%\}"),
    Rule(r"\{[/#]", r"\{/\*(?s:.*?)\*/\} | \{\#\s.*?\#\}"),
    Rule(
        "(?m)^import ", r"""^import\s+(?:(?:[\w*\ ,]|\{[^}]*\})+\sfrom\s+)?["'][^"'\n]+["'];?\ *$"""
    ),
    Rule(
        "(?m)^export ", r"^export\s+(?:const|default|function|\{)(?s:.*?)(?=\n\s*\n(?![\s})\]])|\Z)"
    ),
]
_RAW = Rule(
    "endraw",
    r"\{%-?\s*raw\s*-?%\}(?P<text>(?s:.*?))\{%-?\s*endraw\s*-?%\}",
    lambda raw: applied([Rule("", r"\{", "&#123;")], raw["text"]),
)
_EXPRESSION = Rule(
    r"\{", rf"""\{{(?P<q>["'])(?P<text>.*?)(?P=q)\}} | (?<![\\=]){_BRACES}""", r"\g<text>"
)
_NAME = re.compile(r"[^\w/]*(/|end)?\s*([A-Za-z_][\w.-]*)")
_SETTING = re.compile(r"""(\w+)\s*=\s*(["'])(.*?)\2""")
_STRING = re.compile(r"""(["'])(.*?)\1""", re.DOTALL)
_VARIABLE = re.compile(
    r"""(?:\{\{<?|<%=)[\s-]*(?:param\s+)?["']?[\w.$]*?(\w+)["']?\s*(\|.*?)?[}>%\s-]+"""
)
_TITLES = ("title", "label", "header", "tabName", "summary", "caption", "text")
_LINKS, _CODE = ("ref", "relref", "link", "post_url"), ("highlight", "codeblock")
_PANELS = ("tab", "tabitem", "accordion", "details", "expand", "step", "card")
_LEAST_WORDS = 4  # of an argument that is prose


def template_rules(source: str, fields: dict[str, str], is_mdx: bool) -> list[Rule]:
    """A tag that shows one of the page's own `fields` is filled in."""
    return [
        *_SILENT,
        _RAW,
        Rule(r"\{[{%]|<%", _TAG, partial(_tag_text, fields)),
        Rule(r"</[A-Z][a-z]|<[A-Z][a-z][^<>]*(=|/>)", _COMPONENT, partial(_component_text, source)),
        *[_EXPRESSION] * is_mdx,
    ]


def _tag_text(fields: dict[str, str], tag: re.Match[str]) -> str:
    variable, called = _VARIABLE.fullmatch(tag[0]), _NAME.match(tag[0])
    if variable and variable[1].lower() in fields:
        return fields[variable[1].lower()]
    if not called or re.match(r"\{\{(?![<%])", tag[0]):
        return ""
    if called[2] in _LINKS:
        return (_strings(tag[0]) or tag[0].strip("{}<>% -").split()[-1:])[0]
    return (
        " / "
        if called[2] in ("else", "elsif", "elif") and not _indent(tag)
        else _words(tag, called)
    )


def _component_text(source: str, tag: re.Match[str]) -> str:
    called = _NAME.match(tag[0])
    if called and (tag[0].endswith("/>") or "=" in tag[0] or f"</{called[2]}>" in source):
        return _words(tag, called)
    return tag[0]  # a placeholder, such as <Invoice>


def _words(tag: re.Match[str], called: re.Match[str]) -> str:
    """What a reader would see of a tag: the label of a panel, a title, or an argument of prose."""
    is_end, name, indent = bool(called[1]), called[2].lower(), _indent(tag)
    settings = {key: value for key, _, value in _SETTING.findall(tag[0])}
    title = next((settings[key] for key in _TITLES if key in settings), "")
    if name in _CODE and indent:
        return "```"
    if name in _PANELS and not tag[0].rstrip("}%> ").endswith("/"):
        label = html.escape(title or "".join(_strings(tag[0])[:1]))
        section, line = "</section>" if is_end else f'<section {LABEL}="{label}">', indent or "\n"
        return f"{line}{line}{section}{line}{line}"
    if name.endswith("field") and settings:  # a parameter of an API
        return f"{'; '.join(map(': '.join, settings.items()))}. "
    prose = title or " ".join(s for s in _strings(tag[0]) if len(s.split()) >= _LEAST_WORDS)
    return f"{indent}{prose}{indent * 2}" if indent and prose else prose


def _strings(tag: str) -> list[str]:
    return [string for _, string in _STRING.findall(tag)]


def _indent(tag: re.Match[str]) -> str:
    """The line break and the indent before a tag that starts its line; else nothing."""
    before = tag.string[tag.string.rfind("\n", 0, tag.start()) + 1 : tag.start()]
    return "" if before.strip() else f"\n{before}"
