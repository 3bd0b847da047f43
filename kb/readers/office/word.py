"""DOCX files: the body with its tracked changes accepted, and no comments, headers or footers."""

import re
from functools import partial
from pathlib import Path
from zipfile import ZipFile

import mammoth

from kb.readers.blocks import Document, Doubt
from kb.readers.html import html_blocks
from kb.readers.limits import check_zip
from kb.readers.office.package import transitional
from kb.readers.office.word_markup import simplified, style_properties
from kb.readers.titles import headed

_STYLE_MAP = "\n".join(
    [
        "p[style-name='Title'] => h1.title:fresh",
        "p[style-name^='toc '] => !",
        *(
            f"p[style-name='{name}'] => pre:separator('\\n')"
            for name in ("Code", "Source Code", "HTML Preformatted", "Preformatted Text")
        ),
        # mammoth counts from 1 after every interruption, so its numbers would not be the author's.
        *(
            f"p:ordered-list({depth + 1}) => {'ul > li > ' * depth}ul > li:fresh"
            for depth in range(9)
        ),
    ]
)
_UNREAD = re.compile(r"word/(charts/chart|diagrams/data|embeddings/|afchunk)", re.IGNORECASE)


def read_word(path: Path) -> Document:
    check_zip(path)
    with ZipFile(path) as package:
        names = package.namelist()
    with ZipFile(transitional(path)) as package:
        styles = (
            style_properties(package.read("word/styles.xml")) if "word/styles.xml" in names else {}
        )
    converted = mammoth.convert_to_html(
        transitional(path, partial(simplified, styles)),
        style_map=_STYLE_MAP,
        include_embedded_style_map=False,
        convert_image=mammoth.images.img_element(lambda _: {}),
    )
    blocks = html_blocks(converted.value)
    if any(map(_UNREAD.match, names)):
        blocks.append(Doubt("its charts, diagrams or embedded files were not read"))
    return headed(path, blocks)
