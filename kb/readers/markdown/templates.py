"""Takes out what a site's generator would have replaced: template tags, imports and components."""

import html
import re
from collections.abc import Callable
from functools import partial
from itertools import groupby

from kb.readers.html.panels import LABEL

_BRACES = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+\}"
_TEMPLATE = re.compile(
    rf"""
    (?P<code>(?<!`)(?P<ticks>`++)(?:[^`\n]|\n(?!\s*\n)|(?!(?P=ticks))`)+?(?P=ticks)|\$\{{\{{.*?\}}\}})
    | (?P<silent>
        \{{%-?\s*comment\s*-?%\}}(?s:.*?)\{{%-?\s*endcomment\s*-?%\}}
        | \{{/\*(?s:.*?)\*/\}} | \{{\#\s.*?\#\}}
        | ^import\s+(?:(?:[\w*\ ,]|\{{[^}}]*\}})+\sfrom\s+)?["'][^"'\n]+["'];?[\ ]*$
        | ^export\s+(?:const|default|function|\{{)(?s:.*?)(?=\n\s*\n(?![\s}})\]])|\Z)
        | \{{:[^{{}}\n]*\}} | \{{\ *[#.][A-Za-z][^{{}}\n]*\}} | ^\[\[?_?TOC_?\]\]?\ *$
    )
    | (?P<tag>\{{\{{[<%](?s:.{{1,1000}}?)[>%]\}}\}} | \{{%(?s:.{{1,1000}}?)%\}}
        | <%(?s:.{{1,1000}}?)%> | \{{\{{[^{{}}]{{1,300}}\}}\}}\}}?)
    | (?P<component></?[A-Z][a-z][\w.]*(?:\s(?:[^<>{{}}"']|"[^"]*"|'[^']*'|{_BRACES})*+)?/?>)
    | (?P<expression>(?<![\\=]){_BRACES})
    """,
    re.VERBOSE | re.MULTILINE,
)
_ANY_SIGN = re.compile(
    r"\{[{%:#./ ]|<%|^(import|export) |TOC|</[A-Z]|<[A-Z][^<>]*(=|/>)", re.MULTILINE
)
_NAME = re.compile(r"\W*?(/|end)?\s*([A-Za-z_][\w.-]*)")
_TITLE = re.compile(
    r"""\b(?:title|label|header|tabName|summary|caption|text)\s*=\s*(["'])(.*?)\1"""
)
_STRING = re.compile(r"""(["'])(.*?)\1""", re.DOTALL)
_LINKS, _CODE = ("ref", "relref", "link", "post_url"), ("highlight", "codeblock")
_PANELS = ("tab", "tabitem", "accordion", "details", "expand", "step")
_LEAST_WORDS = 4  # of an argument that is prose


def without_templates(
    source: str, fields: dict[str, str], is_mdx: bool, code_lines: Callable[[], set[int]]
) -> str:
    """Code stays as it is. A tag that shows one of the page's own `fields` is filled in."""
    if not (is_mdx or _ANY_SIGN.search(source)):
        return source
    kept, shown = code_lines(), partial(_shown, source, fields, is_mdx)
    runs = groupby(enumerate(source.split("\n")), key=lambda line: line[0] in kept)
    texts = ((is_code, "\n".join(line for _, line in run)) for is_code, run in runs)
    return "\n".join(text if is_code else _TEMPLATE.sub(shown, text) for is_code, text in texts)


def _shown(source: str, fields: dict[str, str], is_mdx: bool, match: re.Match[str]) -> str:
    text = match[0]
    if match["code"] or (match["expression"] and not is_mdx):
        return text
    found = _NAME.match(text)
    if match["silent"] or not found:
        return ""
    is_end, name = bool(found[1]), found[2]
    if match["component"] and not (text.endswith("/>") or "=" in text or f"</{name}>" in source):
        return text  # a placeholder, such as <Invoice>
    indent = match.string[match.string.rfind("\n", 0, match.start()) + 1 : match.start()]
    line_break = f"\n{indent}" if not indent.strip() else ""
    title, name = (stated[2] if (stated := _TITLE.search(text)) else ""), name.lower()
    strings: list[str] = [string for _, string in _STRING.findall(text)]
    if name in _CODE and line_break:
        return "```"
    if name in _PANELS and line_break and not text.rstrip("}%> ").endswith("/"):
        label = html.escape(title or "".join(strings[:1]))
        section = "</section>" if is_end else f'<section {LABEL}="{label}">'
        return f"{line_break}{section}{line_break * 2}"
    if name in _LINKS and not match["component"]:
        return strings[0] if strings else text.strip("{}<>% -").split()[-1]
    if not match["component"] and (value := fields.get(_last_word(text))):
        return value
    prose = title or " ".join(s for s in strings if len(s.split()) >= _LEAST_WORDS)
    if match["expression"] and _STRING.fullmatch(text[1:-1]):
        return strings[0]
    if line_break and prose:
        return f"{line_break}{prose}{line_break}"
    return " " if name in ("else", "elsif", "elif") else prose


def _last_word(tag: str) -> str:
    """Of a tag that only shows a variable: `title`, for `{{ page.title | upcase }}`."""
    found = re.fullmatch(
        r"""[{<%=\s-]+(?:param\s+)?["']?[\w.$]*?(\w+)["']?\s*(\|.*?)?[}>%\s-]+""", tag
    )
    return found[1].lower() if found and not tag.startswith(("{%", "<% ")) else ""
