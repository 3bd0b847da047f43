import re
import zipfile

import docx
import pptx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE

SHAPES = 'xmlns:wps="http://schemas.microsoft.com/office/word/2010/wordprocessingShape"'


def run(text, style=""):
    return f'<w:r><w:rPr>{style}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def cell(text, settings=""):
    return f"<w:tc><w:tcPr>{settings}</w:tcPr><w:p>{run(text)}</w:p></w:tc>"


def make_strict(path):
    with zipfile.ZipFile(path) as package:
        parts = {name: package.read(name) for name in package.namelist()}
    ordinary = rb"http://schemas.openxmlformats.org/(\w+ml|officeDocument)/2006/"
    with zipfile.ZipFile(path, "w") as package:
        for name, data in parts.items():
            package.writestr(name, re.sub(ordinary, rb"http://purl.oclc.org/ooxml/\1/", data))


@pytest.mark.parametrize("is_strict", [False, True])
def test_word_keeps_headings_lists_and_tables_but_not_page_headers(
    read, shown, tmp_path, is_strict
):
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Confidential"
    document.styles.add_style("Our section", 1).base_style = document.styles["Heading 2"]
    document.add_heading("Handbook", 0)
    document.add_heading("Voss", 1)
    document.add_paragraph("Vans", "Our section")
    document.add_paragraph("Bring:")
    for text, style in [("a map", "List Bullet"), ("a key", "List Number")]:
        document.add_paragraph(text, style)
    table = document.add_table(3, 2)
    for place, text in enumerate(["Van", "Crew", "Otter", "Ida", "", "Ulf"]):
        table.cell(*divmod(place, 2)).text = text
    table.cell(1, 0).merge(table.cell(2, 0))
    document.save(tmp_path / "a.docx")
    if is_strict:
        make_strict(tmp_path / "a.docx")
    texts = ["Bring:\n- a map\n- a key", "Van: Otter; Crew: Ida", "Van: Otter; Crew: Ulf"]
    assert shown("a.docx") == [f"Voss > Vans | {text}" for text in texts]
    assert read("a.docx")[0].title == "Handbook"


@pytest.mark.parametrize(
    ("markup", "wanted"),
    [
        (run("It seats 60") + run("1", '<w:vertAlign w:val="superscript"/>'), "It seats 60"),
        (
            run("30", "<w:strike/>")
            + run("35", "<w:dstrike/>")
            + run("45")
            + run("x", "<w:vanish/>"),
            "45",
        ),
        (
            f"<w:del>{run('Ida')}</w:del><w:moveFrom>{run('Siv')}</w:moveFrom><w:ins>{run('Ulf')}</w:ins>",
            "Ulf",
        ),
        (f'{run("Due ")}<w:fldSimple w:instr="DATE">{run("1 May")}</w:fldSimple>', "Due 1 May"),
        (f'{run("One")}<w:r><w:br w:type="page"/></w:r>{run("more")}', "One more"),
        (
            f"{run('By ')}<w:sdt><w:sdtPr><w:showingPlcHdr/></w:sdtPr>"
            f"<w:sdtContent>{run('Click here')}</w:sdtContent></w:sdt>",
            "By",
        ),
        (
            f"{run('It is ')}<m:oMath><m:f><m:num><m:r><m:t>1</m:t></m:r></m:num><m:den><m:sSup><m:e>"
            "<m:r><m:t>4</m:t></m:r></m:e><m:sup><m:r><m:t>2</m:t></m:r></m:sup></m:sSup></m:den></m:f></m:oMath>",
            "It is 1/(4^2)",
        ),
        (
            f"{run('Ask ')}<w:r><w:drawing><wp:inline><wp:docPr/><wps:txbx><w:txbxContent><w:p>{run('Mind!')}"
            f"</w:p></w:txbxContent></wps:txbx></wp:inline></w:drawing></w:r>{run('Ida.')}",
            "Ask Ida.\nMind!",
        ),
    ],
)
def test_a_word_paragraph_reads_as_it_is_printed(shown, tmp_path, markup, wanted):
    document = docx.Document()
    document.element.body.insert(
        0, parse_xml(f"<w:p {nsdecls('w', 'm', 'wp')} {SHAPES}>{markup}</w:p>")
    )
    document.save(tmp_path / "a.docx")
    assert shown("a.docx") == [wanted]


def test_word_cells_stay_in_their_columns(shown, tmp_path):
    def control(inner):
        return f"<w:sdt><w:sdtPr/><w:sdtContent>{inner}</w:sdtContent></w:sdt>"

    rows = [
        f"<w:tr>{cell('Van')}{cell('Crew')}{cell('Town')}</w:tr>",
        control(f"<w:tr>{cell('Otter')}{control(cell('Ida'))}{cell('Voss')}</w:tr>"),
        f'<w:tr><w:trPr><w:gridBefore w:val="1"/></w:trPr>{cell("Ulf")}{cell("Lund")}</w:tr>',
    ]
    document = docx.Document()
    document.element.body.insert(0, parse_xml(f"<w:tbl {nsdecls('w')}>{''.join(rows)}</w:tbl>"))
    document.save(tmp_path / "a.docx")
    assert shown("a.docx") == ["Van: Otter; Crew: Ida; Town: Voss", "Crew: Ulf; Town: Lund"]


def test_a_word_endnote_is_read_beside_its_mark(shown, tmp_path):
    document = docx.Document()
    mark = '<w:r><w:endnoteReference w:id="2"/></w:r>'
    document.element.body.insert(
        0, parse_xml(f"<w:p {nsdecls('w')}>{run('It seats 60')}{mark}</w:p>")
    )
    document.add_heading("Fees", 2)
    document.save(tmp_path / "a.docx")
    with zipfile.ZipFile(tmp_path / "a.docx", "a") as package:
        note = f'<w:endnote w:id="2"><w:p>{run("Upstairs.")}</w:p></w:endnote>'
        package.writestr("word/endnotes.xml", f"<w:endnotes {nsdecls('w')}>{note}</w:endnotes>")
    assert shown("a.docx") == ["It seats 60\nUpstairs.", "Fees | Fees"]


@pytest.mark.parametrize("is_strict", [False, True])
def test_a_deck_has_titles_pages_tables_charts_and_notes(read, shown, tmp_path, is_strict):
    deck = pptx.Presentation()
    cover, compared, figures = (deck.slides.add_slide(deck.slide_layouts[n]) for n in (0, 4, 5))
    texts = ["Fleet", "For May", "Depots", "Voss", "two vans\nIda", "Lund", "one van", "Figures"]
    places = (place for slide in deck.slides for place in slide.placeholders)
    for place, text in zip(places, texts, strict=True):
        place.text = text
    compared.notes_slide.notes_text_frame.text = "Say it slowly."
    table = figures.shapes.add_table(3, 2, 0, 2_000_000, 4_000_000, 900_000).table
    for place, text in enumerate(["Van", "Crew", "Otter", "Ida", "", "Ulf"]):
        table.cell(*divmod(place, 2)).text = text
    table.cell(1, 0).merge(table.cell(2, 0))
    data = CategoryChartData()
    data.categories = ["Otter"]
    data.add_series("Miles", [4.5])
    figures.shapes.add_chart(XL_CHART_TYPE.PIE, 0, 4_000_000, 900_000, 900_000, data)
    box = (
        cover.shapes.add_group_shape()
        .shapes.add_textbox(0, 6_000_000, 9, 9)
        .text_frame.paragraphs[0]
    )
    for text, style in [("30", {"strike": "sngStrike"}), ("45", {}), ("1", {"baseline": "30000"})]:
        (part := box.add_run()).text = text
        part.font._element.attrib.update(style)
    deck.save(tmp_path / "a.pptx")
    if is_strict:
        make_strict(tmp_path / "a.pptx")
    assert shown("a.pptx") == [
        "For May\n45",
        "Depots | Voss\n- two vans\n- Ida\nLund\n- one van\nSay it slowly.",
        "Figures | Van: Otter; Crew: Ida",
        "Figures | Van: Otter; Crew: Ulf",
        "Figures | Otter; Miles: 4.5",
    ]
    assert [(p.title, p.page) for p in read("a.pptx")] == [("Fleet", n) for n in (1, 2, 3, 3, 3)]


def test_text_boxes_that_are_set_out_as_a_table_are_one(shown, tmp_path):
    deck = pptx.Presentation()
    shapes = deck.slides.add_slide(deck.slide_layouts[6]).shapes
    for place, text in enumerate(["Van", "Otter", "Tern", "Crew", "Ida", "Ulf"]):
        shapes.add_textbox(place // 3 * 2_000_000, place % 3 * 500_000, 900_000, 9).text = text
    deck.save(tmp_path / "a.pptx")
    assert shown("a.pptx") == ["Van: Otter; Crew: Ida", "Van: Tern; Crew: Ulf"]


def test_odt_reads_as_it_is_printed(read, shown, opendocument):
    opendocument(
        "a.odt",
        """<o:text><t:p t:style-name="Title">Handbook</t:p>
        <t:tracked-changes><t:deletion><t:p>Gone.</t:p></t:deletion></t:tracked-changes>
        <t:h t:outline-level="1">Voss</t:h><t:h t:outline-level="2">Hall</t:h>
        <t:p>It seats<t:s/><t:span t:style-name="struck">30</t:span>60<t:span t:style-name="up">1</t:span><t:note>
        <t:note-citation>1</t:note-citation><t:note-body><t:p>Upstairs.</t:p></t:note-body></t:note>
        <d:frame><d:text-box><t:p>Mind!</t:p></d:text-box></d:frame> guests<o:annotation><t:p>Sure?</t:p></o:annotation>.</t:p>
        <t:list><t:list-item><t:p>chairs</t:p></t:list-item></t:list>
        <b:table><b:table-row><b:table-cell><t:p>Van</t:p></b:table-cell><b:table-cell><t:p>Crew</t:p></b:table-cell></b:table-row>
        <b:table-row><b:table-cell b:number-rows-spanned="2"><t:p>Otter</t:p></b:table-cell><b:table-cell><t:p>Ida</t:p></b:table-cell></b:table-row>
        <b:table-row><b:covered-table-cell/><b:table-cell><t:p>Ulf</t:p></b:table-cell></b:table-row></b:table></o:text>""",
    )
    texts = [
        "It seats 60 guests.\nUpstairs.\nMind!\n- chairs",
        "Van: Otter; Crew: Ida",
        "Van: Otter; Crew: Ulf",
    ]
    assert shown("a.odt") == [f"Voss > Hall | {text}" for text in texts]
    assert read("a.odt")[0].title == "Handbook"


def test_rtf_reads_as_it_is_printed(shown):
    source = r"""{\rtf1\ansi\ansicpg1252{\stylesheet{\s0 Normal;}{\s1 heading 1;}{\s2 heading 2;}}
    \pard\s1 Handbook\par\pard\s2 K\'f6ln\par
    \pard It {\i seats} {\strike 30}{\v x}60{\super 1} in C:\\i{\footnote\pard Upstairs.} \u8364?5.\par
    \trowd\cellx900\cellx1800\pard\intbl Van\cell Crew\cell\row
    \trowd\cellx900\cellx1800\pard\intbl Otter\cell Ida\cell\row}"""
    assert shown("a.rtf", re.sub(r"\n +", "\n", source)) == [
        "Köln | It seats 60 in C:\\i €5.\nUpstairs.",
        "Köln | Van: Otter; Crew: Ida",
    ]
