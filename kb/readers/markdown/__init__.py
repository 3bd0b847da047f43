"""Markdown and MDX, read as the page that they are published as."""

from functools import partial
from pathlib import Path

from kb.readers.blocks import Block, Document
from kb.readers.decoding import read_text
from kb.readers.html import html_blocks
from kb.readers.markdown.dialects import code_lines, rendered
from kb.readers.markdown.front_matter import front_matter, stated_facts
from kb.readers.markdown.rewriting import rewritten
from kb.readers.markdown.shorthands import SHORTHANDS
from kb.readers.markdown.templates import template_rules
from kb.readers.titles import headed


def read_markdown(path: Path) -> Document:
    fields, source = front_matter(read_text(path))
    blocks = markdown_blocks(source, fields, is_mdx=path.suffix.lower() == ".mdx")
    blocks += stated_facts(fields)
    return Document(blocks, fields["title"]) if fields.get("title") else headed(path, blocks)


def markdown_blocks(source: str, fields: dict[str, str], *, is_mdx: bool = False) -> list[Block]:
    rules = SHORTHANDS + template_rules(source, fields, is_mdx)
    plain = rewritten(source, rules, partial(code_lines, is_mdx=is_mdx))
    return html_blocks(rendered(plain, is_mdx))
