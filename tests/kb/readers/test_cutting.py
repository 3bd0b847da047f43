from hypothesis import given, settings
from hypothesis import strategies as st

from kb.passage import Passage
from kb.passage_store import PassageStore, passage_from_json, passage_to_json
from kb.readers.blocks import Code, Heading, Item, List, Note, Paragraph
from kb.readers.cutting import passages_of
from kb.text.sentences import PASSAGE_CHARS

BRANCHES = "# Branches\n## Voss\n### Keys\nAsk Ida.\n## Lund\n### Keys\nAsk Ulf.\n### Post\n"


def test_a_passage_has_all_its_headings_and_is_found_by_them(read, shown):
    assert shown("a.md", BRANCHES) == [
        "Voss > Keys | Ask Ida.",
        "Lund > Keys | Ask Ulf.",
        "Lund > Post | Post",
    ]
    best, *_ = PassageStore.in_memory(read("a.md")).search("keys in Lund", 3)
    assert (best.passage.text, best.passage.caption) == ("Ask Ulf.", "Branches, Lund, Keys")


def test_the_first_of_several_top_headings_is_not_the_title(read):
    passages = read("our-branches.md", "# Voss\nAsk Ida.\n# Lund\nAsk Ulf.")
    assert [passage.caption for passage in passages] == ["our branches, Voss", "our branches, Lund"]


def test_a_front_page_is_called_after_its_folder(read):
    assert read("travel-rules/index.md", "Book early.")[0].title == "travel rules"


def test_lines_that_look_like_headings_nest_and_stay_in_the_text(shown):
    wanted = ["Voss > Keys | Keys\nAsk Ida.", "Lund > Keys | Keys\nAsk Ulf."]
    assert shown("a.txt", "Voss\n\nKeys\n\nAsk Ida.\n\nLund\n\nKeys\n\nAsk Ulf.") == wanted
    assert (
        shown("a.md", "**Voss**\n\n**Keys**\n\nAsk Ida.\n\n**Lund**\n\n**Keys**\n\nAsk Ulf.")
        == wanted
    )
    assert shown("b.txt", "Voss\n====\n\nKeys\n----\nAsk Ida.") == ["Voss > Keys | Ask Ida."]


def test_a_list_stays_with_its_lead_in_and_its_items_apart(read):
    opening, item = "The ferry is often late in winter. " * 8, "a coat that keeps the wind out " * 7
    _, listed = read(
        "a.md", f"{opening}\n\n{opening}Bring these:\n\n1. a map\n2. {item}\n   - wool"
    )
    assert listed.sentences[-4:] == ("Bring these:", "a map", item.strip(), "wool")
    assert listed.laid_out.endswith(f"Bring these:\n1. a map\n2. {item.strip()}\n  - wool")


def test_steps_stay_together_around_code_that_is_not_indented(read):
    step, code = (
        "Open the valve and wait for the gauge. " * 6,
        "```\n" + "valve --open\n" * 20 + "```",
    )
    assert len(read("a.md", f"To fill it:\n\n1. {step}\n\n{code}\n\n2. {step}")) == 1


def test_a_long_list_repeats_its_lead_in_and_the_item_that_it_is_in(read):
    stops = [f"stop number {n} on the road along the coast" for n in range(90)]
    text = "Buses run daily. They call here:\n\n- Line 4\n" + "".join(f"  - {s}\n" for s in stops)
    first, *later = read("a.md", text)
    assert later
    assert {passage.sentences[:2] for passage in later} == {("They call here:", "Line 4")}
    assert [s for p in (first, *later) for s in p.sentences if s.startswith("stop")] == stops


_TEXT = st.integers(1, 60).map(lambda n: "word " * n)
_LEAF = st.one_of(
    st.lists(_TEXT, min_size=1, max_size=12).map(
        lambda texts: Paragraph("\n".join(t.title() for t in texts))
    ),
    _TEXT.map(Code),
    _TEXT.map(Note),
)
_LISTS = st.recursive(
    _LEAF, lambda inner: st.lists(st.lists(inner, max_size=3).map(Item), max_size=6).map(List)
)
_HEADINGS = st.builds(Heading, st.sampled_from(["", "Keys"]), st.integers(1, 4))


def words_in(block):
    if isinstance(block, List):
        return sum(words_in(inner) for item in block.items for inner in item.blocks)
    return block.text.lower().count("word")


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.lists(_LISTS | _HEADINGS, max_size=8))
def test_passages_fit_lose_nothing_and_can_be_stored(blocks):
    passages = list(passages_of(Passage("a", "a", ()), blocks))
    assert sum(p.text.lower().count("word") for p in passages) >= sum(map(words_in, blocks))
    for passage in passages:
        assert 0 < sum(map(len, passage.sentences)) <= PASSAGE_CHARS
        assert passage.laid_out.replace("- ", "").split() == passage.text.split()
        assert passage_from_json(passage_to_json(passage)) == passage
