from datetime import datetime, time, timedelta

import openpyxl
import pytest
import xlwt
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.comments import Comment
from openpyxl.styles import Font

from kb.readers.sheets.formats import shown as formatted
from tests.kb.readers.test_office import make_strict

WANTED = [
    "Mills | Mill: Elm; Sacks Oats: 12.5%; Sacks Rye: 2026-03-01",
    "Mills | Mill: Elm; Sacks Oats: 8 kg",
]


@pytest.mark.parametrize(
    ("value", "form", "text"),
    [
        (0.125, "0%", "12.5%"),
        (3.5, '0.0" %"', "3.5 %"),
        (3.5, "0.00\\%", "3.50%"),
        (8, '0" kg"', "8 kg"),
        (8, 'General" days"', "8 days"),
        (8, '"No. "000', "No. 008"),
        (1234.567, "#,##0 [$€-407]", "1,234.567 €"),
        (1200, "[$£-809]#,##0.00", "£1,200.00"),
        (1200, "[$USD] #,##0", "USD 1,200"),
        (-1200, '_("$"* #,##0_);[Red]_("$"* \\(#,##0\\);_("$"* "-"_);_(@_)', "-$1,200"),
        (0, '#,##0;(#,##0);"-"', "0"),
        (-40, '0" DR";0" CR"', "40 CR"),
        (-4, "0.0", "-4.0"),
        (1, '"Yes";;"No"', "Yes"),
        (2_500_000, '[>=1000000]0.0,,"M";[>=1000]0.0,"k";0', "2.5M"),
        (2_500_000, "#,##0,", "2,500,000"),
        (4712345678, "00\\ 000\\-00000", "47 123-45678"),
        (0.00015, "0.00E+00", "0.00015"),
        (0.1 + 0.2, "General", "0.3"),
        (0.5, "#.##", "0.5"),
        (timedelta(hours=37, minutes=30), "[h]:mm", "37:30"),
        (time(9, 5), "h:mm AM/PM", "09:05"),
        (datetime(2026, 3, 1), "mmm-yy", "2026-03"),
        (datetime(2026, 3, 1, 9, 5), "d/m/yy", "2026-03-01 09:05"),
    ],
)
def test_a_value_is_read_as_it_is_shown_but_not_rounded(value, form, text):
    assert formatted(value, form) == text


@pytest.mark.parametrize("is_strict", [False, True])
def test_xlsx_keeps_merges_and_formats(shown, tmp_path, is_strict):
    book = openpyxl.Workbook()
    (sheet := book.active).title = "Mills"
    for row in (
        ["Mill", "Sacks"],
        [None, "Oats", "Rye"],
        ["Elm", 0.125, datetime(2026, 3, 1)],
        [None, 8, 5],
    ):
        sheet.append(row)
    for place in ("A1:A2", "B1:C1", "A3:A4"):
        sheet.merge_cells(place)
    sheet["B3"].number_format, sheet["B4"].number_format = "0%", '0" kg"'
    sheet["C4"].font = Font(strike=True)
    book.save(tmp_path / "a.xlsx")
    if is_strict:
        make_strict(tmp_path / "a.xlsx")
    assert shown("a.xlsx") == WANTED


def test_xls_keeps_merges_and_formats(shown, tmp_path):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Mills")
    for merge in [(0, 1, 0, 0, "Mill"), (0, 0, 1, 2, "Sacks"), (2, 3, 0, 0, "Elm")]:
        sheet.write_merge(*merge)
    cells = [(1, 1, "Oats", ""), (1, 2, "Rye", ""), (2, 1, 0.125, "0%"), (3, 1, 8, '0" kg"')]
    for *place, value, form in [*cells, (2, 2, datetime(2026, 3, 1), "d/m/yy")]:
        sheet.write(*place, value, xlwt.easyxf(num_format_str=form or "General"))
    sheet.write(3, 2, 5, xlwt.easyxf("font: struck_out on"))
    book.save(tmp_path / "a.xls")
    assert shown("a.xls") == WANTED


def test_ods_keeps_merges_and_formats(shown, opendocument):
    def cell(text, more=""):
        return f"<b:table-cell {more}><t:p>{text}</t:p></b:table-cell>"

    down, covered = 'b:number-rows-spanned="2"', "<b:covered-table-cell/>"
    rows = [
        cell("Mill", down) + cell("Sacks", 'b:number-columns-spanned="2"') + covered,
        covered + cell("Oats") + cell("Rye") + '<b:table-cell b:number-columns-repeated="16000"/>',
        cell("Elm", down)
        + cell("13%", 'o:value-type="percentage" o:value="0.125"')
        + cell("1/3/26", 'o:date-value="2026-03-01"'),
        covered + cell("8 kg", 'o:value="8"') + cell("5", 'b:style-name="struck"'),
    ]
    body = "".join(f"<b:table-row>{row}</b:table-row>" for row in rows)
    rest = '<b:table-row b:number-rows-repeated="1048000"><b:table-cell/></b:table-row>'
    opendocument(
        "a.ods", f'<o:spreadsheet><b:table b:name="Mills">{body}{rest}</b:table></o:spreadsheet>'
    )
    assert shown("a.ods") == WANTED


def test_a_tick_that_is_typed_as_a_letter_is_a_tick(shown, tmp_path):
    book = openpyxl.Workbook()
    for row in (["Van", "Ready"], ["Otter", "ü"]):
        book.active.append(row)
    book.active["B2"].font = Font(name="Wingdings")
    book.save(tmp_path / "a.xlsx")
    assert shown("a.xlsx") == ["Van: Otter; Ready: ✓ (yes)"]


def test_a_title_a_formula_rich_text_and_a_bold_second_header(read, shown, warned, tmp_path):
    book = openpyxl.Workbook()
    struck, raised = InlineFont(strike=True), InlineFont(vertAlign="superscript")
    seats = CellRichText(TextBlock(struck, "30"), "60", TextBlock(raised, "1"))
    rows = [
        ["Our halls"],
        [],
        ["Hall", "Seats", "Sum"],
        ["Elm", seats, "=1+1"],
        ["Kaai", "Zaal"],
        ["Visby", "Ek"],
    ]
    for row in rows:
        book.active.append(row)
    for cell in book.active[5]:
        cell.font = Font(bold=True)
    book.active["A4"].comment = Comment("Ask first.", "Ida")
    book.save(tmp_path / "a.xlsx")
    assert shown("a.xlsx") == [
        "Our halls",
        "Our halls | Hall: Elm; Seats: 60; Sum: =1+1",
        "Kaai: Visby; Zaal: Ek",
    ]
    formulas, comments = warned()
    assert "no saved result" in formulas
    assert "comments on its cells were not read" in comments
    assert [passage.row for passage in read("a.xlsx")] == [None, 4, 6]
