"""The settings at the top of a page. They give its title, and are not its prose."""

import re
import tomllib
from typing import Any

from kb.readers.blocks import Heading, Row, Table
from kb.readers.characters import tidy
from kb.readers.tables.headers import as_label

_FENCED = re.compile(
    r"""\A\s* (---|\+\+\+) [ \t]*\n
    ( (?:[ \t]*(?:\#.*)?\n)* (?: ["']?\w[\w -]{0,40}["']?\s*[:=] (?s:.*?)\n )? )
    (?:\1|\.\.\.) [ \t]*(?:\n|\Z)""",
    re.VERBOSE,
)
_SETTING = re.compile(r"^(\w[\w -]*?)\s*[:=][ \t]*[\"']?(.*?)[\"']?\s*$", re.MULTILINE)
# What a reader might ask about a page. The other settings are for the site's generator.
_FACT = re.compile(
    r"(?<![a-z])(authors?|owners?|maintainers?|reviewers?|approvers?|deciders|contacts?|attendees"
    r"|assignee|team|department|status|date|due|deadline|effective|by|reviewed)(?![a-z])"
)


def front_matter(source: str) -> tuple[dict[str, str], str]:
    """The settings that have a plain value, by their names in lower case, and the rest."""
    found = _FENCED.match(source)
    if not found or (found[2].strip() and not _SETTING.search(found[2])):
        return {}, source
    fields = {str(name).lower(): _plain(value) for name, value in _parsed(found).items()}
    return {name: text for name, text in fields.items() if text}, source[found.end() :]


def stated_facts(fields: dict[str, str]) -> list[Heading | Table]:
    cells = [(as_label(name), text) for name, text in fields.items() if _FACT.search(name)]
    return [Heading("", 0), Table([Row(cells, 1)], is_form=True)] if cells else []


def _parsed(found: re.Match[str]) -> dict[Any, Any]:
    import yaml

    try:
        stated = (
            tomllib.loads(found[2]) if found[1] == "+++" else yaml.load(found[2], yaml.BaseLoader)
        )
    except (yaml.YAMLError, tomllib.TOMLDecodeError):  # a title with a bare colon, most often
        stated = None
    return stated if isinstance(stated, dict) else dict(_SETTING.findall(found[2]))


def _plain(value: object) -> str:
    items = value if isinstance(value, list) else [value]
    return tidy(", ".join(str(item) for item in items if not isinstance(item, list | dict)))
