"""E-mails: who wrote to whom and when, the message, and its attachments."""

import re
from collections.abc import Iterator
from dataclasses import replace
from email import message_from_bytes, policy
from email.message import EmailMessage
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory

from kb.errors import InputError
from kb.readers.blocks import TITLE_LEVEL, Block, Document, Doubt, Heading, Row, Table
from kb.readers.characters import tidy
from kb.readers.decoding import decode
from kb.readers.files import read_blocks
from kb.readers.html import html_blocks
from kb.readers.plain import plain_blocks

_FIELDS = ("From", "To", "Cc", "Date")
_QUOTE_MARKS = re.compile(r"(> ?)*")


def read_mail(path: Path) -> Document:
    message = message_from_bytes(
        path.read_bytes().removeprefix(b"\xef\xbb\xbf"), policy=policy.default
    )
    return Document(list(_blocks(message)), _field(message, "Subject"))


def _blocks(message: EmailMessage) -> Iterator[Block]:
    if cells := [(name, _field(message, name)) for name in _FIELDS if message[name]]:
        yield Table([Row(cells, 1)], is_form=True)
    body = message.get_body(("html", "plain"))  # the HTML has the tables, and what is struck out
    attached: list[EmailMessage] = []
    for part in _leaves(message):
        is_inline = part.get_content_type() == "text/plain" and not part.get_filename()
        if part is body or (
            is_inline and not part.is_attachment() and not _is_alternative(message, part)
        ):
            text = _text(part)
            is_html = part.get_content_subtype() == "html"
            yield from html_blocks(text) if is_html else plain_blocks(_unquoted(text))
        elif part.is_multipart() or part.is_attachment() or part.get_filename():
            attached.append(part)
    for part in attached:
        yield from _attachment(part)


def _unquoted(text: str) -> str:
    """Without its quoting marks, and with each writer's words in paragraphs of their own."""
    marked = ((_QUOTE_MARKS.match(line), line) for line in text.split("\n"))
    lines = ((marks[0].count(">"), line[marks.end() :]) for marks, line in marked if marks)
    turns = groupby(lines, key=lambda line: line[0])
    return "\n\n".join("\n".join(line for _, line in turn) for _, turn in turns)


def _leaves(part: EmailMessage) -> Iterator[EmailMessage]:
    """A forwarded message counts as one."""
    if part.get_content_maintype() == "multipart":
        yield from (leaf for inner in part.iter_parts() for leaf in _leaves(inner))  # type: ignore[arg-type]
    else:
        yield part


def _is_alternative(message: EmailMessage, part: EmailMessage) -> bool:
    choices = (p for p in message.walk() if p.get_content_subtype() == "alternative")
    return any(part is leaf for choice in choices for leaf in choice.walk())


def _attachment(part: EmailMessage) -> Iterator[Block]:
    name = tidy(part.get_filename() or "")
    if part.get_content_type() == "message/rfc822":
        inner = part.get_content()
        name, blocks = _field(inner, "Subject") or "Forwarded message", list(_blocks(inner))
    elif part.get_content_maintype() == "image" and not part.is_attachment():
        return  # a logo in a signature, most often
    else:
        with TemporaryDirectory(prefix="hopgraph-") as scratch:
            file = Path(scratch, "attachment" + re.sub(r"[^\w.]", "", Path(name).suffix[:10]))
            file.write_bytes(_bytes(part))
            try:
                blocks = read_blocks(file)
            except InputError as error:
                yield Doubt(f"not read: {str(error).replace(str(file), name or 'an attachment')}")
                return
    yield Heading(name, TITLE_LEVEL)
    yield from (replace(b, level=b.level + 1) if isinstance(b, Heading) else b for b in blocks)


def _field(message: EmailMessage, name: str) -> str:
    return tidy(decode(str(message[name] or "").encode(errors="surrogateescape")))


def _text(part: EmailMessage) -> str:
    return decode(_bytes(part), part.get_content_charset()).replace("\r\n", "\n")


def _bytes(part: EmailMessage) -> bytes:
    content = part.get_payload(decode=True)
    return content if isinstance(content, bytes) else b""
