"""Shorthands of note-taking programs and site generators, which CommonMark would misread."""

import re

from kb.readers.markdown.rewriting import Rule

_IN_CELL = re.compile(r"`[^`]*`|\[\[[^\[\]]*\]\]")


def _keeping_bars(row: re.Match[str]) -> str:
    return _IN_CELL.sub(lambda span: re.sub(r"(?<!\\)\|", r"\\|", span[0]), row[0])


SHORTHANDS = [
    Rule(r"\|[^\n`|]*(`[^`\n]*\||\[\[)", r"^[ ]*\|.*", _keeping_bars),
    Rule(r"\d\*\d", r"(?<=\d)\*(?=\d)", r"\\*"),  # a product, and not emphasis
    Rule(":[\\w-]*check", r":(?:white_check_mark|heavy_check_mark|material-check[\w-]*):", "✓"),
    Rule(":x:|:material-close", r":(?:x|material-close[\w-]*):", "✗"),
    # Struck out, in the two ways that CommonMark's rules for emphasis leave standing
    Rule("~~", r"(?<![~{\\])~~[^\s~][^~\n]*[^\w\s~]~~(?=\w)"),
    Rule("~", r"(?<![^\s(])~[^\s~/][^~\n]*(?<=[^\s(])~(?![\w~/>])"),
    # Attributes, and tables of contents
    Rule("(?i)toc", r"^[-*]\ .*\n\{:toc\} | ^\[\[?_?TOC_?\]\]?\ *$"),
    Rule(
        r"\{", r"\{:[^{}\n]*\} | (?<!\{)\{\ *[\#.][A-Za-z][^{}\n]*\} | (?<=\))\{\ *\w+=[^{}\n]*\}"
    ),
    # Obsidian's embedded files, comments, block ids and inline notes
    Rule(r"!\[\[", r"!\[\[[^\[\]|\n]+\.(?:png|jpe?g|gif|svg|webp)[^\[\]\n]*\]\] | !(?=\[\[)"),
    Rule("%%", r"(?<!\S)%%(?s:.*?)%%(?!\S)"),
    Rule(r" \^", r"\ \^[a-z\d]{6}$"),
    Rule(r"\^\[", r"(?<=\S)\^\[(?P<note>[^\[\]\n]*\ [^\[\]\n]*)\]", r" (\g<note>)"),
    # CriticMarkup, with its changes accepted
    Rule(r"\{--", r"\{--.*?--\}"),
    Rule(r"\{[~+]", r"\{(?:~~.*?~>|\+\+)(?P<new>.*?)(?:~~|\+\+)\}", r"\g<new>"),
    # MyST's roles and targets
    Rule(r"\}`", r"\{[\w:-]+\}`~?(?P<words>[^`<\n]+?)(?:\ ?<[^`\n]*>)?`", r"`\g<words>`"),
    Rule(r"\)=", r"^\([\w.:-]+\)=$"),
]
