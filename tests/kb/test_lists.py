import pytest
from hypothesis import given
from hypothesis import strategies as st

from kb.readers.files import read_file
from kb.text.enumerations import enumerated, label_of


@pytest.mark.parametrize(
    ("text", "items"),
    [
        ("tea, coffee and milk", ["tea", "coffee", "milk"]),
        ("tea, coffee, or milk", ["tea", "coffee", "milk"]),
        ("tea or coffee", ["tea", "coffee"]),
        (
            "salt and pepper, oil (olive, or rape), rice",
            ["salt and pepper", "oil (olive, or rape)", "rice"],
        ),
        ("Graz, Austria; Delft, Holland; and Oslo", ["Graz, Austria", "Delft, Holland", "Oslo"]),
        ("$1,200 as well as 3,000 points", ["$1,200", "3,000 points"]),
    ],
)
def test_prose_is_cut_into_items(text, items):
    assert [span.of(text) for span in enumerated(text)] == items


@given(st.lists(st.text("bcx", min_size=1, max_size=5), min_size=2, max_size=8), st.booleans())
def test_what_was_joined_comes_apart_again(items, has_last_comma):
    text = f"{', '.join(items[:-1])}{',' * has_last_comma} and {items[-1]}"
    assert [span.of(text) for span in enumerated(text)] == items


@pytest.mark.parametrize(
    ("item", "label"),
    [
        ("Speed: how soon", "Speed"),
        ("Cost - how much", "Cost"),
        ("At 9:30, e-mail", "At 9:30, e-mail"),
    ],
)
def test_an_item_may_have_a_label(item, label):
    assert label_of(item).of(item) == label


def test_a_passage_knows_its_lists_and_those_inside_them(tmp_path):
    (tmp_path / "a.md").write_text(
        "Bring:\n\n- Food. Any will do.\n  - Bread\n  - Figs\n- Maps\n  - Old"
    )
    [passage] = read_file(tmp_path / "a.md")
    runs = [[line.text for line in run] for run in passage.item_runs]
    assert runs == [["Food.", "Maps"], ["Bread", "Figs"], ["Old"]]
    assert [passage.lead_in(run[-1]).text for run in passage.item_runs[::2]] == ["Bring:", "Maps"]
    assert passage.lead_in(passage.lines[0]) is None
