"""The one place where blocks become passages."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, groupby, pairwise

from kb.passage import Part, Passage
from kb.readers.blocks import Block, Code, Heading, List, Note, Paragraph, Row, Table
from kb.readers.pieces import Piece, code_piece, packed, prose_pieces, row_pieces, size
from kb.text.sentences import PASSAGE_CHARS

_SHORT = 200  # characters; anything shorter says too little to stand alone
_LONGEST_SUBJECT = 60


@dataclass
class _Group:
    """What should be read together: a paragraph with its list and its notes, or a row."""

    headings: tuple[str, ...]
    pieces: list[Piece] = field(default_factory=list)
    row: Row | None = None
    table: int | None = None
    subject: str = ""


def passages_of(
    document: Passage,
    blocks: Iterable[Block],
    resolve: Callable[[Iterable[str]], Iterable[str]] = iter,
) -> Iterator[Passage]:
    """Each is a copy of `document`, with a part of its text. `resolve` names what links lead to."""
    groups = _merged(_Grouping().groups(_under_headings(blocks)))
    cut = ((group, pieces) for group in groups for pieces in packed(group.pieces))
    previous = None
    for position, (group, pieces) in enumerate(cut):
        yield replace(
            document,
            id=f"{document.id}#{position + 1}",
            sentences=tuple(sentence for piece in pieces for sentence in piece.sentences),
            parts=_parts(pieces),
            position=position,
            links=tuple(dict.fromkeys(resolve(link for piece in pieces for link in piece.links))),
            headings=group.headings,
            page=pieces[-1].page,
            row=group.row and group.row.number,
            table=group.table,
            cells=tuple(group.row.cells) if group.row and group is not previous else (),
            subject=group.subject,
        )
        previous = group


def _under_headings(blocks: Iterable[Block]) -> Iterator[tuple[tuple[str, ...], Block]]:
    """A heading with nothing under it becomes text itself, since nothing else would carry it."""
    open_: list[Heading] = []
    names: tuple[str, ...] = ()
    is_bare = False
    for block, following in pairwise(chain(blocks, [Heading("", -1)] * 2)):
        if not isinstance(block, Heading):
            is_bare = False
            yield names, block
            continue
        # Of two lines that look alike, with nothing between them, the first is over the second.
        is_twin = isinstance(following, Heading) and following.level == block.level
        level = block.level - (block.is_guess and is_twin)
        if is_bare and level <= open_[-1].level:
            is_bare = False
            yield names, Paragraph(open_[-1].text, page=open_[-1].page)
        open_ = [heading for heading in open_ if heading.level < level]
        if block.text:
            open_, is_bare = [*open_, replace(block, level=level)], True
        names = tuple(name for name, _ in groupby(heading.text for heading in open_))
        if block.is_guess and level == block.level:
            is_bare = False
            yield names, Paragraph(block.text, page=block.page)


class _Grouping:
    def __init__(self) -> None:
        self._tables = 0

    def groups(self, blocks: Iterable[tuple[tuple[str, ...], Block]]) -> Iterator[_Group]:
        held, table = _Group(()), 0
        for headings, block in blocks:
            parts = list(_flattened(block, 0, ""))
            if headings != held.headings or not _joins(held.pieces, block):
                yield held
                held = _Group(headings)
            for part in parts:
                if isinstance(part, Piece):
                    held.pieces += [part] if part.sentences else []
                    continue
                yield held
                held = _Group(headings)
                table = table if part.continues else self._next_table()
                yield from self._rows(part, table, headings)
        yield held

    def _rows(self, table: Table, number: int, above: tuple[str, ...]) -> Iterator[_Group]:
        headings = (*above, *(caption for caption in table.captions if caption not in above))
        for row in table.rows:
            subject = "" if table.is_form else _subject(row)
            yield _Group(headings, row_pieces(row, table.is_form), row, number, subject)
            for inner in row.inner:
                if isinstance(inner, Table):
                    yield from self._rows(inner, self._next_table(), headings)

    def _next_table(self) -> int:
        self._tables += 1
        return self._tables


def _flattened(block: Block, depth: int, marker: str) -> Iterator[Piece | Table]:
    match block:
        case Paragraph(text, links, page):
            yield from prose_pieces("paragraph", text, links, page, depth, marker)
        case Heading(text, _, page):  # inside a list's item, where it opens no section
            yield from prose_pieces("paragraph", text, (), page, depth, marker)
        case Note(text, links, page):
            yield from prose_pieces("note", text, links, page, depth)
        case Code(text, page):
            yield code_piece(text, page, depth, marker)
        case Table():
            yield block
        case List(items):
            for item in items:
                for number, inner in enumerate(item.blocks):
                    yield from _flattened(inner, depth + 1, "" if number else item.marker)


def _joins(before: Sequence[Piece], block: Block) -> bool:
    last = next((piece for piece in reversed(before) if piece.kind != "note"), None)
    if last is None or isinstance(block, Note):
        return True
    if isinstance(block, List):  # its lead-in, or the same list before a break in it
        return last.kind != "code" or any(piece.marker for piece in before)
    if isinstance(block, Code) and last.kind == "item":
        return True
    is_label = not last.depth and len(last.sentences) == 1 and last.sentences[0][-1] not in ".!"
    return last.kind == "paragraph" and (
        last.sentences[-1][-1] in ":?" or (is_label and size([last]) < _SHORT)
    )


def _merged(groups: Iterable[_Group]) -> Iterator[_Group]:
    held = None
    for group in (group for group in groups if group.pieces):
        if held and _belong_together(held, group):
            held.pieces += group.pieces
        else:
            yield from [held] if held else []
            held = group
    yield from [held] if held else []


def _belong_together(first: _Group, second: _Group) -> bool:
    if first.row or second.row or first.headings != second.headings:
        return False
    sizes = size(first.pieces), size(second.pieces)
    is_one_page = first.pieces[-1].page == second.pieces[0].page
    return is_one_page and min(sizes) < _SHORT and sum(sizes) <= PASSAGE_CHARS


def _parts(pieces: Sequence[Piece]) -> tuple[Part, ...]:
    parts = tuple(Part(p.kind, len(p.sentences), p.depth, p.marker) for p in pieces)
    return () if len(parts) == 1 and parts[0].kind == "paragraph" else parts


def _subject(row: Row) -> str:
    subject = next((cell for _, cell in row.cells[:2] if any(map(str.isalpha, cell))), "")
    return subject if len(subject) <= _LONGEST_SUBJECT else ""
