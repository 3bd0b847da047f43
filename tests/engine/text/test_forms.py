"""The lists and quotations that are offered to the networks."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.text.explore.wider_lists import WiderLists
from engine.text.read.quotes import MOST_WORDS, quotation
from engine.text.reading import Item, Listing
from kb.passage import Mention, Passage
from kb.passage_store import PassageStore
from kb.readers.files import read_file
from kb.text.names import locate
from nn.tokens import Shape


@pytest.fixture
def around(tmp_path):
    def read(text, holding, question="Which?"):
        (tmp_path / "a.md").write_text(text)
        passages = list(read_file(tmp_path / "a.md"))
        passage = next(passage for passage in passages if holding in passage.text)
        return WiderLists(PassageStore.in_memory(passages), passage, question), passage

    return read


def texts(listings):
    return {listing.shape: [item.text for item in listing.items] for listing in listings}


@pytest.mark.parametrize("holding", ["crate 0 ", "crate 60 ", "crate 119 "])
def test_a_list_that_was_cut_into_passages_is_whole_again(around, holding):
    items = [f"The crate {number} in the east wing" for number in range(120)]
    bullets = "".join(f"- {item}\n" for item in items)
    lists, passage = around(f"We keep:\n\n{bullets}\nWe sold:\n\n- A van\n- A cart", holding)
    own = tuple(Item.of(passage, line) for line in passage.item_runs[0])
    assert len(own) < len(items)
    assert texts([lists.continued(Listing(own, Shape.BULLETS, 1))]) == {Shape.BULLETS: items}


def test_headings_below_and_beside_a_passage_are_lists(around):
    rounds = "## Rounds\n\nThere are two.\n\n### Call\n\nShort.\n\n### Visit\n\nLong."
    text = f"# Hiring\n\n{rounds}\n\n## Offer\n\nSoon."
    assert texts(around(text, "There are two")[0].outlines(None)) == {
        Shape.SUBHEADINGS: ["Call", "Visit"],
        Shape.HEADINGS: ["Rounds", "Offer"],
    }


def test_a_table_gives_the_answers_column_and_the_rows_that_were_asked_about(around):
    rows = "| Ana | Porto |\n| Bo | Graz |\n| Cy | Porto |"
    lists, row = around(f"| Name | Office |\n|---|---|\n{rows}", "Cy", "Who works in Porto?")
    answer = Mention(row.lines[0], locate("Cy", row.text))
    assert texts(lists.outlines(answer)) == {
        Shape.COLUMN: ["Ana", "Bo", "Cy"],
        Shape.ROWS: ["Ana", "Cy"],
    }


@given(st.lists(st.tuples(st.integers(1, 60), st.floats(0, 1)), min_size=1, max_size=12))
def test_a_quotation_is_consecutive_short_and_holds_the_best_line(sentences):
    passage = Passage("p", "p", tuple(f"{'go ' * words}".strip() for words, _ in sentences))
    support = {line: odds for line, (_, odds) in zip(passage.lines, sentences, strict=True)}
    best = max(support, key=support.get)
    numbers = [item.line.sentence for item in quotation(passage, support, best)]
    assert best.sentence in numbers
    assert numbers == list(range(numbers[0], numbers[-1] + 1))
    assert sum(sentences[number][0] for number in numbers) <= MOST_WORDS


def test_a_quotation_leaves_out_what_has_no_bearing():
    passage = Passage("p", "p", ("Hello.", "Lift it.", "Wait.", "Turn it.", "Bye."))
    support = dict(zip(passage.lines, [0.01, 0.9, 0.02, 0.6, 0.01], strict=True))
    quoted = quotation(passage, support, passage.lines[1])
    assert [item.text for item in quoted] == ["Lift it.", "Wait.", "Turn it."]
