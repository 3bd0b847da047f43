"""Tells a table of data from one that only lays a page out."""

from kb.readers.html.tree import HEADINGS, Element, text_of

_LONGEST_NAME = 200  # characters, of a cell in the first row


def rows_of(table: Element) -> list[list[Element]]:
    """The cells of its own rows, and not those of tables inside it."""
    own = (row for row in table.iter("tr") if next(row.iterancestors("table")) is table)
    rows = sorted(own, key=lambda row: row.getparent().tag == "tfoot")
    return [list(row.iterchildren("td", "th")) for row in rows]


def is_layout(table: Element, rows: list[list[Element]]) -> bool:
    if table.get("role") in ("presentation", "none") or not any(rows):
        return True
    full = [row for row in rows if len(row) > 1]
    if not full:  # a box around some text, unless it is a column with a name
        return len(rows) < 3 or rows[0][:1] == [] or rows[0][0].tag != "th"
    cells = [cell for row in rows for cell in row]
    if any(map(_has_sections, cells)):
        return True
    if any(cell.tag == "th" for cell in cells):
        return False
    if len(full) == 1:
        return any(len(list(cell.iter("p", "li", "pre", "table"))) > 1 for cell in cells)
    return _has_table(full[0][0]) or (
        any(map(_has_table, cells)) and len(text_of(full[0][0])) > _LONGEST_NAME
    )


def _has_table(cell: Element) -> bool:
    return cell.find(".//table") is not None


def _has_sections(cell: Element) -> bool:
    """A cell that is only styled as a heading has none."""
    headings = "".join(map(text_of, cell.iter(*HEADINGS))).split()
    return bool(headings) and "".join(headings) != "".join(text_of(cell).split())
