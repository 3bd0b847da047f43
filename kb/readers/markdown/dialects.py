"""Renders Markdown as HTML, with the extensions that documentation sites share."""

import html
import re
from collections.abc import Iterator, Sequence
from functools import cache
from textwrap import dedent
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.deflist import deflist_plugin
from mdit_py_plugins.footnote import footnote_plugin

from kb.readers.html.panels import LABEL
from kb.readers.limits import MAX_NESTING

_BOX_MARKS = ("!!!", "???", "===", ":::", "///")
_INDENTED_BOX = re.compile(r"(!!!|\?\?\?\+?|===[+!]?)\s*(?=[\w\"])([\w -]*?)\s*(?:\"(.*)\")?\s*$")
_FENCED_BOX = re.compile(r"(?::::+|///+)\s*\{?([\w-]*)\}?[\s\[|]*(.*?)\]?\s*$")
_ALERT = re.compile(r"\A\[!(\w+)\][+-]? *(.*)")
_HOLDS_MARKDOWN = re.compile(
    r"\s*<(aside|details|summary|\w+ [^>]*markdown).*\n(\s*<.*\n)*(?!\s*<)"
)
_LABELLED_LINES = re.compile(r"([*_]*[^\W\d][\w /]{0,30}[*_]*:[*_]* .*(\n|\Z)){2,}")
_DIRECTIVE = re.compile(
    r"\{(note|tip|hint|warning|caution|important|danger|admonition|seealso)\}(.*)"
)
_WIKI_LINK = re.compile(
    r"\[\[([^\[\]|#\n]+)(?:#[^\[\]|\n]*)?(?:\|([^\[\]\n]+))?\]\](?![(\[])|\[\^\d+\]"
)
_BARE_TAG = re.compile(r"<([A-Za-z][\w:.-]*)[^<>=]*(?<!/)>")
_SIGNS = {
    "box": re.compile(r"!!!|\?\?\?|===|:::|///"),
    "deflist": re.compile(r"\n *[:~][ \t]"),
    "footnote_def": re.compile(r"\[\^"),
    "footnote_ref": re.compile(r"\[\^"),
    "placeholders": re.compile("<"),
    "table": re.compile(r"\|"),
    "wiki_link": re.compile(r"\[[\[^]"),
}
_NEEDS_NO_END = frozenset("br hr wbr p li td th tr dt dd".split())


def rendered(source: str, is_mdx: bool) -> str:
    markup: str = _parser_for(source, is_mdx).render(source)
    return markup


def code_lines(source: str, is_mdx: bool) -> set[int]:
    tokens: list[Token] = []
    parser = _parser_for(source, is_mdx)
    parser.block.parse(source, parser, {}, tokens)
    spans = (token.map for token in tokens if token.type in ("fence", "code_block"))
    return {line for span in spans if span for line in range(*span)}


def _parser_for(source: str, is_mdx: bool) -> MarkdownIt:
    """Every rule is tried at every line, so those that the page has no use for are left out."""
    unused = [rule for rule, sign in _SIGNS.items() if not sign.search(source)]
    return _parser((*unused, *["code"] * is_mdx))  # in MDX an indent only shows what a tag holds


@cache
def _parser(unused: tuple[str, ...]) -> MarkdownIt:
    parser = MarkdownIt("js-default", {"html": True, "maxNesting": MAX_NESTING + 10})
    parser.use(deflist_plugin).use(footnote_plugin, inline=False, move_to_end=False)
    parser.block.ruler.before(
        "fence", "box", _box, {"alt": ["paragraph", "reference", "blockquote"]}
    )
    parser.inline.ruler.after("footnote_ref", "wiki_link", _wiki_link)
    parser.core.ruler.after("block", "intentions", _intentions)
    parser.core.ruler.after("inline", "placeholders", _placeholders)
    parser.normalizeLink = str  # type: ignore[method-assign, assignment]  # quoting is slow, and is undone
    for name, markup in {
        "footnote_ref": '<a role="doc-noteref" href="#note:{}"></a>',
        "footnote_reference_open": '<aside id="note:{}">',
        "footnote_reference_close": "</aside>",
    }.items():
        parser.add_render_rule(name, _writing_label(markup))
    return parser.disable(list(unused))


def _writing_label(markup: str) -> Any:
    def write(_renderer: object, tokens: Sequence[Token], place: int, *_rest: object) -> str:
        return markup.format(html.escape(tokens[place].meta.get("label", "")))

    return write


def _box(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """An admonition or a tab: MkDocs indents its content, and others put it between fences."""
    first = state.bMarks[start] + state.tShift[start]
    if not state.src.startswith(_BOX_MARKS, first) or state.is_code_block(start):
        return False
    line = state.src[first : state.eMarks[start]]
    found = _INDENTED_BOX.match(line) or _FENCED_BOX.match(line)
    if silent or not found:
        return bool(found)
    kind, title = (part or "" for part in found.groups()[-2:])
    is_tab = line.startswith("===")
    opening = (
        f'<section {LABEL}="{html.escape(title)}">' if is_tab else _title(title or kind.title())
    )
    state.push("html_block", "", 0).content = opening
    stop, indent = start + 1, state.sCount[start] + 4
    while (
        line[0] not in ":/" and stop < end and (state.isEmpty(stop) or state.sCount[stop] >= indent)
    ):
        stop += 1
    outer = state.blkIndent, state.lineMax
    state.blkIndent, state.lineMax = indent, stop
    state.md.block.tokenize(state, start + 1, stop)
    (state.blkIndent, state.lineMax), state.line = outer, stop
    state.push("html_block", "", 0).content = "</section>" if is_tab else ""
    return True


def _title(text: str) -> str:
    return f'<p class="admonition-title">{html.escape(text)}</p>' if text else ""


def _wiki_link(state: StateInline, silent: bool) -> bool:
    """`[[Page|words]]`, and the mark of a footnote that is missing."""
    found = state.src[state.pos] == "[" and _WIKI_LINK.match(state.src, state.pos, state.posMax)
    if not found:
        return False
    if found[1] and not silent:
        target, words = html.escape(f"{found[1]}.md"), html.escape(found[2] or found[1])
        state.push("html_inline", "", 0).content = f'<a href="{target}">{words}</a>'
    state.pos = found.end()
    return True


def _intentions(state: StateCore) -> None:
    """GitHub's `[!NOTE]`, lines of `label: value`, and Markdown in HTML or in MyST's fences."""
    for token in state.tokens:
        if token.type == "inline" and token.content.startswith("[!"):
            token.content = _ALERT.sub(lambda a: f"{a[2] or a[1].title()}:", token.content)
        elif token.type == "inline" and _LABELLED_LINES.fullmatch(token.content):
            token.content = token.content.replace("\n", "  \n")
        elif token.type == "html_block" and (tags := _HOLDS_MARKDOWN.match(token.content)):
            inner = state.md.render(dedent(token.content[tags.end() :]), state.env)
            token.content, token.map = tags[0] + inner, None
        elif token.type == "fence" and (found := _DIRECTIVE.match(token.info)):
            inner = state.md.render(re.sub(r"\A(:[\w-]+:.*\n)+", "", token.content))
            token.type, token.map = "html_block", None
            token.content = _title(found[2].strip() or found[1].title()) + inner


def _placeholders(state: StateCore) -> None:
    """What looks like a tag, but has no attribute and no end, is words: `List<Invoice>`."""

    def shown(tag: re.Match[str]) -> str:
        is_markup = tag[1].lower() in _NEEDS_NO_END or f"</{tag[1]}" in state.src
        return tag[0] if is_markup else html.escape(tag[0])

    for token in _raw_html(state.tokens):
        token.content = _BARE_TAG.sub(shown, token.content)


def _raw_html(tokens: Sequence[Token]) -> Iterator[Token]:
    for token in tokens:
        if token.type == "html_block" and not token.map:  # written here, not by the author
            continue
        yield from [token] if token.type.startswith("html_") else _raw_html(token.children or ())
