import json
import zipfile
from email.message import EmailMessage

import pytest

from kb.errors import InputError


def test_plain_text_keeps_short_lines_and_columns_apart(shown):
    wrapped = "The hall by the quay is let by the hour, and its keys are with\nIda Ek until May."
    text = f"Name: Ida\nRoom: 12\n\n{wrapped}\n\nTool\tCount\tFee\nSaw\t\t5"
    assert shown("a.txt", text) == [
        "Name: Ida\nRoom: 12\n" + wrapped.replace("\n", " "),
        "Tool: Saw; Fee: 5",
    ]


def test_json_lines_keep_their_other_fields(read):
    lines = [
        {"id": 1, "text": "It leaks.", "by": {"name": "Ida"}, "days": 0, "vector": [0.5] * 64},
        {"van": "Otter", "crew": ["Ida", "Ulf"]},
        {"id": 2, "sentences": ["It rattles."], "open": True},
    ]
    passages = read("a.jsonl", "\n".join(map(json.dumps, lines)))
    assert [(passage.row, passage.sentences) for passage in passages] == [
        (None, ("It leaks.", "days: 0", "name: Ida; in: by; days: 0")),
        (None, ("It rattles.", "open: true")),
        (2, ("van: Otter; crew: Ida, Ulf",)),
    ]


def test_yaml_keeps_values_as_typed_and_says_whose_they_are(shown):
    source = """
usual: &usual {land: NO, opens: 08:30}
voss:
  keys: {<<: *usual, holder: Ida, spare: ~}
lund:
  keys: {holder: Ulf}
---
version: 1.10
"""
    assert shown("a.yaml", source) == [
        "land: NO; opens: 08:30; in: usual",
        "holder: Ida; land: NO; opens: 08:30; in: keys; in: voss",
        "holder: Ulf; in: keys; in: lund",
        "version: 1.10",
    ]


def test_yaml_aliases_cannot_exhaust_memory(read):
    levels = (f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 10)}]" for n in range(1, 12))
    with pytest.raises(InputError, match="aliases"):
        read("a.yaml", "\n".join(["a0: &a0 x", *levels]))


def test_a_notebook_has_prose_code_and_what_it_printed(read, shown):
    table = "<style>td {}</style><table><tr><th><th>miles<tr><th>Otter<td>4</table>"
    outputs = [
        {"output_type": "stream", "name": "stdout", "text": ["2 vans\n"]},
        {
            "output_type": "display_data",
            "data": {"image/png": "AAAA", "text/plain": ["<Figure 4x3>"]},
        },
        {"output_type": "execute_result", "data": {"text/html": [table], "text/plain": ["miles"]}},
    ]
    cells = [
        {"cell_type": "markdown", "source": ["# Fleet\n", "## Miles\n", "We count:"]},
        {"cell_type": "code", "source": "# all\ncount()", "outputs": outputs},
    ]
    wanted = ["Miles | We count:\n# all\ncount()\n2 vans", "Miles | Otter; miles: 4"]
    assert shown("a.ipynb", json.dumps({"cells": cells})) == wanted
    assert read("a.ipynb")[0].title == "Fleet"


def test_restructured_text_with_sphinx_markup(read, shown, tmp_path, capsys):
    (tmp_path / "secret.txt").write_text("hunter2")
    source = f"""
Handbook
========

.. toctree::
   :maxdepth: 2

   rota

.. include:: {tmp_path}/secret.txt

.. csv-table::
   :file: {tmp_path}/secret.txt

Hall
----

It seats 60 [#]_. See :doc:`the rota <rota>`, :func:`~book` and missing_.

.. [#] Upstairs.

.. versionadded:: 2.1
   Chairs.

.. code-block:: sh
   :caption: Booking

   book --hall

.. note:: Go early.

========== ====
Van        Crew
========== ====
:ref:`Ot`  Ida
========== ====
"""
    *rest, prose, row = shown("a.rst", source)
    assert "hunter2" not in " ".join(rest)
    assert prose == (
        "Hall | It seats 60. See the rota, book and missing.\nUpstairs.\nAdded in 2.1: Chairs.\n"
        "book --hall\nNote: Go early."
    )
    assert row == "Hall | Van: Ot; Crew: Ida"
    assert str(tmp_path / "rota.rst") in read("a.rst")[-2].links
    assert capsys.readouterr().err == ""


def test_an_epub_is_read_in_the_order_of_its_spine(read, shown, tmp_path):
    chapters = {
        "b b": '<h1>Voss</h1><p>It seats 60<a epub:type="noteref" href="a.xhtml#n">1</a>.</p>',
        "a": '<h1>Lund</h1><p>None.</p><aside id="n" epub:type="footnote">Upstairs.</aside>',
    }
    items = "".join(
        f'<item id="{n[0]}" href="{n.replace(" ", "%20")}.xhtml" media-type="application/xhtml+xml"/>'
        for n in sorted(chapters)
    )
    with zipfile.ZipFile(tmp_path / "a.epub", "w") as book:
        book.writestr(
            "META-INF/container.xml", '<container><rootfile full-path="o/p.opf"/></container>'
        )
        spine = '<spine><itemref idref="b"/><itemref idref="a"/></spine>'
        book.writestr(
            "o/p.opf", f'<package xmlns="urn:x"><title>Halls</title>{items}{spine}</package>'
        )
        for name, text in chapters.items():
            book.writestr(
                f"o/{name}.xhtml", f"<html><head><title/></head><body>{text}</body></html>"
            )
    assert shown("a.epub") == ["Voss | It seats 60.\nUpstairs.", "Lund | None."]
    assert read("a.epub")[0].title == "Halls"


@pytest.mark.parametrize("has_html", [False, True])
def test_a_mail_has_its_sender_its_text_once_and_its_attachments(read, shown, warned, has_html):
    mail, earlier = EmailMessage(), EmailMessage()
    mail["Subject"], mail["From"], earlier["Subject"] = "Köln hall", "Peña <p@example.org>", "Keys"
    mail.set_content("> Is it free?\nIt costs £60.", charset="iso-8859-1", cte="quoted-printable")
    if has_html:
        mail.add_alternative(
            "<blockquote>Is it free?</blockquote>It costs <s>£30</s>£60.", subtype="html"
        )
    earlier.set_content("Ida has them.")
    mail.add_attachment(b"Van,Crew\nOtter,Ida", "text", "csv", filename="../vans.csv")
    mail.add_attachment(b"\0", "application", "zip", filename="old.zip")
    mail.add_attachment(earlier)
    assert shown("a.eml", bytes(mail)) == [
        "From: Peña <p@example.org>",
        "Is it free?\nIt costs £60.",
        "../vans.csv | Van: Otter; Crew: Ida",
        "Keys | Ida has them.",
    ]
    assert "a.eml: not read: old.zip: unsupported format" in warned()[0]
    assert read("a.eml")[0].title == "Köln hall"
