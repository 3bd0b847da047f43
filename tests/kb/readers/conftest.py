import logging
import zipfile

import pytest

from kb.readers.files import read_file


@pytest.fixture
def read(tmp_path):
    """The passages of a file in the test's folder, which is written first if content is given."""

    def passages(name, content=None):
        if content is not None:
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return list(read_file(tmp_path / name))

    return passages


@pytest.fixture
def shown(read):
    """Each passage as `Heading > Subheading | its text`."""

    def lines(name, content=None):
        placed = ((" > ".join(p.headings_below_title), p.laid_out) for p in read(name, content))
        return [f"{place} | {text}" if place else text for place, text in placed]

    return lines


@pytest.fixture
def warned(caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("hopgraph"), "propagate", True)
    return lambda: [record.getMessage() for record in caplog.records if record.name == "hopgraph"]


@pytest.fixture
def opendocument(tmp_path):
    """Writes an OpenDocument file with this body, which may use the styles `up` and `struck`."""
    spaces = {"o": "office", "t": "text", "b": "table", "s": "style", "d": "drawing"}
    declared = (
        f'xmlns:{k}="urn:oasis:names:tc:opendocument:xmlns:{v}:1.0"' for k, v in spaces.items()
    )
    opening = f"""<o:document-content {" ".join(declared)}><o:automatic-styles>
        <s:style s:name="up"><s:text-properties s:text-position="super 58%"/></s:style>
        <s:style s:name="struck"><s:text-properties s:text-line-through-style="solid"/></s:style>
        </o:automatic-styles>"""

    def write(name, body):
        with zipfile.ZipFile(tmp_path / name, "w") as package:
            package.writestr(
                "content.xml", f"{opening}<o:body>{body}</o:body></o:document-content>"
            )

    return write
