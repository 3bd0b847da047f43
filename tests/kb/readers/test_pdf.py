import pytest
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import PageBreak, Paragraph, SimpleDocTemplate, Table

from kb.errors import InputError

STYLES = getSampleStyleSheet()
GRID = [("GRID", (0, 0), (-1, -1), 0.5, "black")]
PROSE = (
    "Dr. Ruiz of the U.S. office signed the lease for the warehouse by the river, " * 3 + "at last."
)


@pytest.fixture
def canvas(tmp_path):
    return Canvas(str(tmp_path / "a.pdf"))


@pytest.fixture
def typeset(tmp_path):
    return SimpleDocTemplate(str(tmp_path / "a.pdf")).build


def draw(canvas, lines, lefts, top=700, step=14):
    for number, line in enumerate(lines):
        for left, text in zip(lefts, line, strict=False):
            canvas.drawString(left, top - step * number, text)


@pytest.mark.parametrize("style", [[], GRID])
def test_a_pdf_keeps_headings_pages_and_tables_but_not_running_lines(read, typeset, style):
    def decorate(canvas, page):
        canvas.drawString(72, 810, "Acme, confidential")
        canvas.drawString(72, 30, f"Page {page.page} of 2")
        canvas.drawString(72, 50, f"Acme handbook | {page.page + 6}")

    titles = [
        Paragraph(text, STYLES[f"h{n}"]) for n, text in enumerate(["Handbook", "Voss", "Leases"], 1)
    ]
    table = Table([["name", "fee"], ["Peña", "£1,200"]], style=style)
    typeset([*titles, Paragraph(PROSE, STYLES["BodyText"]), PageBreak(), table], decorate, decorate)
    assert [(p.caption, p.page, p.sentences) for p in read("a.pdf")] == [
        ("Handbook, Voss, Leases", 1, (PROSE,)),
        ("Handbook, Voss, Leases", 2, ("name: Peña; fee: £1,200",)),
    ]


@pytest.mark.parametrize("top", ["Order 18", "Week 1", "Room 7, floor 1"])
def test_a_numbered_line_in_the_margin_is_content(shown, canvas, top):
    lines = [top[:-1] + str(int(top[-1]) + page - 1) for page in (1, 2)]
    for line in lines:
        draw(canvas, [[line]], [60], top=810)
        draw(canvas, [["It was paid."]], [60])
        canvas.showPage()
    canvas.save()
    assert shown("a.pdf") == [f"{line}\nIt was paid." for line in lines]


@pytest.mark.parametrize("figures", [(12, 7, 19), (701, 702, 703)])
def test_a_figure_that_stands_apart_in_the_margin_is_no_page_number(read, canvas, figures):
    for figure in figures:
        draw(canvas, [["It was paid."]], [60])
        draw(canvas, [["Sacks", str(figure)]], [60, 300], top=40)
        canvas.showPage()
    canvas.save()
    said = " ".join(passage.text for passage in read("a.pdf"))
    assert [figure for figure in figures if f"Sacks {figure}" not in said] == []


def test_a_cover_gives_the_title_and_chapter_headers_are_dropped(read, canvas):
    for page in range(1, 10):
        if page in (1, 2, 5):
            canvas.setFont("Helvetica", 20)
            draw(canvas, [["Halls" if page == 1 else f"Part {page}"]], [60], top=740)
        canvas.setFont("Helvetica", 10)
        if page > 1:
            draw(canvas, [[f"Chapter {'ABCD'[page // 2 - 1]}", str(page)]], [60, 500], top=810)
            draw(canvas, [["It was paid in full, and on time."]], [60])
        canvas.showPage()
    canvas.save()
    assert {(p.title, p.text) for p in read("a.pdf") if p.page > 1} == {
        ("Halls", "It was paid in full, and on time.")
    }


def test_marks_and_struck_text_are_left_out(shown, typeset):
    text = "It seats <strike>30</strike>60<super>2</super> on <u>9</u> m<super>2</super>, with CO<sub>2</sub>."
    typeset([Paragraph(text)])
    assert shown("a.pdf") == ["It seats 60 on 9 m², with CO2."]


def test_merged_cells_are_in_every_row_and_column(shown, typeset):
    rows = [["Mill", "Sacks", ""], ["", "Oats", "Rye"], ["Elm", "4", "6"], ["", "none", ""]]
    spans = [((0, 0), (0, 1)), ((1, 0), (2, 0)), ((0, 2), (0, 3)), ((1, 3), (2, 3))]
    typeset([Table(rows, style=GRID + [("SPAN", *span) for span in spans])])
    assert shown("a.pdf") == [
        "Mill: Elm; Sacks Oats: 4; Sacks Rye: 6",
        "Mill: Elm; Sacks Oats: none; Sacks Rye: none",
    ]


@pytest.mark.parametrize("alignment", ["TOP", "MIDDLE", "BOTTOM"])
@pytest.mark.parametrize("column", [0, 1, 2])
def test_a_wrapped_cell_stays_in_its_row(read, typeset, alignment, column):
    rows = [
        ["Task", "Lead", "Town"],
        ["Dredge", "Ida", "Voss"],
        ["Paint", "Ulf", "Lund"],
        ["Mow", "Siv", "Moss"],
    ]
    for row in (1, 3):
        rows[row][column] += "\nNorth Quay"
    typeset([Table(rows, 110, style=[("VALIGN", (0, 0), (-1, -1), alignment)]), Paragraph(PROSE)])
    wanted = [
        tuple(zip(rows[0], (c.replace("\n", " ") for c in row), strict=True)) for row in rows[1:]
    ]
    assert [passage.cells for passage in read("a.pdf")] == [*wanted, ()]


def test_wrapped_cells_that_are_drawn_line_by_line_at_even_steps(shown, canvas):
    lines = [
        ["Task", "Lead"],
        ["Dredge the", "Ida"],
        ["north quay", ""],
        ["Paint", "Ulf, with"],
        ["", "Siv"],
    ]
    draw(canvas, lines, [60, 200])
    canvas.save()
    assert shown("a.pdf") == [
        "Task: Dredge the north quay; Lead: Ida",
        "Task: Paint; Lead: Ulf, with Siv",
    ]


@pytest.mark.parametrize("is_across", [True, False])
def test_columns_of_prose_are_read_in_turn(shown, canvas, is_across):
    left = [
        "The mill at the ford was built",
        "by Mara Voss and her two sons",
        "in the dry summer of 1840.",
    ]
    middle = [
        "Its wheel is turned by water",
        "from the pond above the church",
        "and is made of seasoned oak",
        "throughout.",
    ]
    right = ["Visitors may climb to the loft", "on the first Sunday of May."]
    if is_across:
        padded = ([*column, "", ""][:4] for column in (left, middle, right))
        draw(canvas, zip(*padded, strict=True), [20, 215, 420])
    for x, column in () if is_across else zip([20, 215, 420], (left, middle, right), strict=True):
        draw(canvas, zip(column), [x])
    canvas.save()
    assert shown("a.pdf") == ["\n".join(map(" ".join, (left, middle, right)))]


@pytest.mark.parametrize(
    "numbers", [("4.1", "4.2"), ("(a)", "(b)"), ("§ 7", "§ 8"), ("1.", "2."), ("12", "13")]
)
def test_clauses_with_hanging_numbers_are_no_table(read, canvas, numbers):
    lines = [
        [numbers[0], "The hirer sweeps the hall and locks"],
        ["", "the door."],
        [numbers[1], "The owner pays for gas."],
    ]
    draw(canvas, lines, [60, 110])
    canvas.save()
    [passage] = read("a.pdf")
    assert [line.removeprefix("- ") for line in passage.laid_out.split("\n")] == [
        f"{numbers[0]} The hirer sweeps the hall and locks the door.",
        f"{numbers[1]} The owner pays for gas.",
    ]


def test_an_unruled_table_may_have_sections_a_blank_corner_and_half_rows(shown, typeset):
    rows = [
        ["", "2024", "2023"],
        ["Assets", "", ""],
        ["Cash", "12", "9"],
        ["", "3", "4"],
        ["Debts", "", ""],
        ["Tax", "1", "2"],
    ]
    typeset([Table(rows, 90)])
    wanted = [
        "Assets | Cash; 2024: 12; 2023: 9",
        "Assets | 2024: 3; 2023: 4",
        "Debts | Tax; 2024: 1; 2023: 2",
    ]
    assert shown("a.pdf") == wanted


def test_a_table_goes_on_overleaf_only_from_the_foot_of_a_page(read, typeset):
    long = Table([["Van", "Crew"], *([f"V{n}", "Ida"] for n in range(50))], style=GRID)
    typeset([long, PageBreak(), Table([["Barn", "Town"], ["Red", "Voss"]], style=GRID)])
    *_, last_van, barn = read("a.pdf")
    assert (last_van.text, barn.text) == ("Van: V49; Crew: Ida", "Barn: Red; Town: Voss")


def test_a_numbered_table_is_still_one(shown, canvas):
    draw(
        canvas,
        [["No.", "Task"], ["1", "Sweep the big hall"], ["2", "Lock the front door"]],
        [60, 110],
    )
    canvas.save()
    assert shown("a.pdf") == [
        "No.: 1; Task: Sweep the big hall",
        "No.: 2; Task: Lock the front door",
    ]


@pytest.mark.parametrize("angle", [90, 180, 270])
@pytest.mark.parametrize("is_whole_page", [True, False])
def test_turned_text_is_read_the_right_way_up(shown, canvas, angle, is_whole_page):
    if is_whole_page:
        canvas.setPageRotation(angle)
    else:
        draw(
            canvas,
            [["The appendix has the notes that did not fit on the other pages of it."]],
            [60],
        )
    canvas.translate(300, 300)
    canvas.rotate(0 if is_whole_page else angle)
    draw(canvas, [["Van", "Crew"], ["Otter", "Ida Ek"]], [0, 100], top=0)
    canvas.rotate(45)
    canvas.drawString(0, 0, "DRAFT")
    canvas.save()
    assert shown("a.pdf")[-1] == "Van: Otter; Crew: Ida Ek"


def test_a_form_has_its_values(shown, canvas):
    draw(canvas, [["Hirer"], ["Hall:"], ["Paid?"]], [60], step=30)
    draw(canvas, [["Needs chairs"]], [84], top=610)
    form = canvas.acroForm
    form.textfield(name="f1", value="Ida Ek", x=160, y=695, height=18)
    form.choice(
        name="f2", value="b", options=[("Barn", "a"), ("Loft", "b")], x=160, y=665, height=18
    )
    form.checkbox(name="f3", checked=False, x=160, y=635)
    form.checkbox(name="f4", checked=True, x=60, y=605)
    form.textfield(name="f5", tooltip="Phone", value="555 01", x=60, y=500, height=18)
    form.textfield(name="f6", value="hunter2", fieldFlags="password", x=60, y=400)
    canvas.save()
    assert shown("a.pdf") == [
        "Hirer: Ida Ek\nHall: Loft\nPaid? No\n[x] Needs chairs\nPhone: 555 01"
    ]


@pytest.mark.parametrize(("password", "reason"), [(None, "no text"), ("secret", "encrypted")])
def test_a_scan_and_a_locked_pdf_are_refused(read, tmp_path, password, reason):
    canvas = Canvas(str(tmp_path / "a.pdf"), encrypt=password)
    canvas.rect(10, 10, 100, 100, fill=True)
    canvas.save()
    with pytest.raises(InputError, match=reason):
        read("a.pdf")


@pytest.mark.parametrize("has_letters_too", [False, True])
def test_codes_for_letters_are_never_read_as_text(shown, warned, canvas, has_letters_too):
    canvas.addLiteral("BT /F1 12 Tf 60 700 Td <01020304050607> Tj ET")  # which the font lacks
    canvas.showPage()
    draw(canvas, [["It was paid."]] * has_letters_too, [60])
    canvas.save()
    if has_letters_too:
        assert shown("a.pdf") == ["It was paid."]
        assert "[1]" in warned()[0]
    else:
        with pytest.raises(InputError, match=r"a\.pdf: no text.*cid"):
            shown("a.pdf")
