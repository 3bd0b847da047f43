"""reStructuredText, with Sphinx's roles and directives read as plain text."""

import re
from pathlib import Path

from docutils import nodes
from docutils.core import publish_doctree, publish_from_doctree
from docutils.parsers.rst.languages.en import directives as _DIRECTIVES
from docutils.parsers.rst.languages.en import roles as _ROLES

from kb.readers.blocks import Document
from kb.readers.decoding import read_text
from kb.readers.html import html_blocks
from kb.readers.titles import headed

# No setting of the machine's applies, and the file can reach no other file or address.
_SETTINGS = {
    "_disable_config": True,
    "file_insertion_enabled": False,
    "raw_enabled": True,
    "halt_level": 5,
    "report_level": 5,
    "warning_stream": False,
    "doctitle_xform": False,
    "docinfo_xform": False,
    "syntax_highlight": "none",
    "stylesheet_path": [],
    "initial_header_level": 1,
    "math_output": "latex",
    "trim_footnote_reference_space": True,
    "traceback": True,
    "output_encoding": "unicode",
}
_ROLE = re.compile(r"``.+?``|:([\w:.+-]+):`([^`]+)`", re.DOTALL)
_DIRECTIVE = re.compile(r"^( *)\.\. +([\w:-]+?)::(.*)\n((?:\1 +:[\w-]+:.*\n)*)", re.MULTILINE)
_CODE = ("code", "code-block", "sourcecode", "code-tab", "doctest", "testcode", "prompt", "ipython")
_UNSHOWN = re.compile(
    r"toctree|index|highlight|include|literalinclude|contents|meta|(current)?module|autosummary|"
    r"testsetup|tabularcolumns|sectnum"
)
_FACT = re.compile(r":(type|default|value): *(.+)")
_SAID = {"versionadded": "Added in", "versionchanged": "Changed in", "deprecated": "Deprecated in"}


def read_restructured(path: Path) -> Document:
    source = _DIRECTIVE.sub(_known_directive, _ROLE.sub(_known_role, f"{read_text(path)}\n"))
    tree = publish_doctree(source, settings_overrides=_SETTINGS | {"report_level": 2})
    for message in list(tree.findall(nodes.system_message)):  # what failed to parse stays as typed
        is_kept = message["level"] > 2 and message.parent is not None
        message.replace_self(list(message.findall(nodes.literal_block)) if is_kept else [])
    for problem in list(tree.findall(nodes.problematic)):
        problem.parent.replace(problem, nodes.Text(problem.astext().strip("`_|")))
    markup = publish_from_doctree(tree, writer="html5", settings_overrides=_SETTINGS)
    return headed(path, html_blocks(markup))


def _known_role(match: re.Match[str]) -> str:
    if not match[1] or match[1] in _ROLES:
        return match[0]
    words, _, target = match[2].rstrip(">").partition("<")
    words = words.strip().lstrip("~!") or target
    is_page = match[1] == "doc"
    shown = f"`{words} <{target or words}.rst>`__" if is_page else f"``{words}``"
    # A table's columns stay in line where the text keeps its length.
    return shown.ljust(len(match[0])) if len(shown) <= len(match[0]) and _in_table(match) else shown


def _in_table(match: re.Match[str]) -> bool:
    start = match.string.rfind("\n", 0, match.start()) + 1
    line = match.string[start : match.string.find("\n", match.end())].strip()
    return line.startswith("|") or "  " in line


def _known_directive(match: re.Match[str]) -> str:
    indent, name, argument = match[1], match[2].lower(), match[3].strip()
    if name in _CODE:
        return f"{indent}.. code::\n"
    if _UNSHOWN.fullmatch(name):
        return f"{indent}.. unshown\n"
    if name in _DIRECTIVES:
        return match[0]
    said = f"{_SAID.get(name, '')} {argument}".strip() if name not in ("only", "ifconfig") else ""
    facts = "".join(f"; {key}: {value}" for key, value in _FACT.findall(match[4]))
    return f"{indent}.. container::\n\n{indent}  {said}{facts}\n"
