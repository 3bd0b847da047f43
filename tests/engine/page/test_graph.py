"""The drawing, by the places and sizes that its nodes really have."""

from itertools import combinations, pairwise

import pytest
from playwright.sync_api import expect

import engine
from engine.demo import EXAMPLES
from tests.servers import hopgraph_serving

CY = "graph.drawing.cy"
STEPPED = "What did the mother of the author of Frankenstein write?"
DRAWN = f"""({{
  font: 14 * {CY}.zoom(),
  nodes: {CY}.nodes().map(n => ({{id: n.id(), label: n.data("label"), ...n.boundingBox()}})),
  edges: {CY}.edges(".chosen").map(e => ({{
    ends: [e.source().id(), e.target().id()],
    points: [e.sourceEndpoint(), ...e.segmentPoints(), e.targetEndpoint()]}})),
}})"""
FITS = "(frame => frame.scrollWidth <= frame.clientWidth)(document.querySelector('.frame'))"


def opened(page, url, question):
    page.goto(f"{url}?q={question}")
    page.get_by_text("How it was found").click()
    expect(page.locator(".details h3")).to_be_visible()


def press(page, name):
    page.get_by_role("button", name=name).click()


def turn_the_wheel(page):
    page.mouse.move(180, 200)
    page.mouse.wheel(0, -150)


def swipe(page):
    browser = page.context.new_cdp_session(page)
    moves = [("touchMove", [{"x": 180, "y": y}]) for y in range(120, 320, 20)]
    for kind, points in [("touchStart", [{"x": 180, "y": 100}]), *moves, ("touchEnd", [])]:
        browser.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})


def assert_legible(page):
    drawn = page.evaluate(DRAWN)
    nodes = drawn["nodes"]
    assert drawn["font"] > 11.5
    assert len({node["label"] for node in nodes}) == len(nodes)
    for a, b in combinations(nodes, 2):
        assert a["x2"] < b["x1"] or b["x2"] < a["x1"] or a["y2"] < b["y1"] or b["y2"] < a["y1"]
    for edge in drawn["edges"]:
        shares = [(a, b, n / 20) for a, b in pairwise(edge["points"]) for n in range(21)]
        for x, y in ([a[c] + t * (b[c] - a[c]) for c in "xy"] for a, b, t in shares):
            over = {n["id"] for n in nodes if n["x1"] < x < n["x2"] and n["y1"] < y < n["y2"]}
            assert over <= set(edge["ends"])
    return len(nodes)


@pytest.mark.parametrize("width", [360, 1200])
def test_the_chosen_chain_comes_first_and_the_rest_on_request(page, demo, width):
    page.set_viewport_size({"width": width, "height": 700})
    opened(page, demo, STEPPED)
    assert page.evaluate(f"[{CY}.nodes('.other').length, {CY}.nodes('.step').length]") == [0, 2]
    assert page.evaluate(FITS)
    few = assert_legible(page)
    press(page, "Show more")
    assert assert_legible(page) > few
    press(page, "Only the chosen")
    assert assert_legible(page) == few


def test_a_real_handbooks_graphs_are_legible_on_a_phone(phone, shared, tmp_path):
    (qa := engine.Engine(tmp_path / "i")).add(shared / "data/folders/civicactions", vectors=False)
    with hopgraph_serving(qa) as url:
        opened(phone, url, "How much notice should I give if I quit?")
        assert_legible(phone)
        press(phone, "Links")
        for _ in range(3):
            press(phone, "Show more")
        assert assert_legible(phone) > 20


def test_the_wheel_and_a_swipe_move_the_page_and_buttons_zoom(phone, demo):
    opened(phone, demo, STEPPED)
    zoom = phone.evaluate(f"{CY}.zoom()")
    for gesture in (turn_the_wheel, swipe):
        phone.evaluate("document.querySelector('.canvas').scrollIntoView()")
        before = phone.evaluate("scrollY")
        gesture(phone)
        phone.wait_for_function(f"() => scrollY < {before - 50}")
    assert phone.evaluate(f"{CY}.zoom()") == zoom
    for _ in range(2):
        press(phone, "Zoom in")
    assert (phone.evaluate(f"{CY}.zoom()") > zoom, phone.evaluate(FITS)) == (True, False)
    press(phone, "Fit")
    assert phone.evaluate(FITS)


def test_a_resize_lays_it_out_again(page, demo):
    opened(page, demo, EXAMPLES[0])
    is_upright = f"() => (box => box.h > box.w)({CY}.elements().boundingBox())"
    assert not page.evaluate(is_upright)
    page.set_viewport_size({"width": 360, "height": 640})
    page.wait_for_function(is_upright)
    assert page.evaluate(FITS)


def test_a_node_says_that_it_was_chosen_and_by_which_chosen_edge(page, demo):
    opened(page, demo, EXAMPLES[0])
    place = page.evaluate(f"{CY}.nodes('.passage')[0].renderedPosition()")
    page.locator(".frame").click(position=place)
    expect(page.locator(".details")).to_contain_text("West 7th Street")
    nodes = [
        {"id": n, "label": label, "kind": "passage", "chosen": label != "Wrong"}
        for n, label in enumerate(["Wrong", "Right", "End"])
    ]
    edges = [
        {
            "source": n,
            "target": 2,
            "via": "name",
            "name": "End",
            "clue": f"clue {n}",
            "chosen": bool(n),
        }
        for n in (0, 1)
    ]
    page.evaluate("records => showGraph(graph, records)", {"nodes": nodes, "edges": edges})
    page.get_by_label("Node", exact=True).select_option("2")
    expect(page.locator(".arrival")).to_have_text("Reached by “End” in: clue 1")
    expect(page.locator("optgroup[label=Chosen] option")).to_contain_text(["✓ Right", "✓ End"])


def test_facts_have_only_their_own_graph_and_concepts_mark_senses(page):
    with hopgraph_serving(engine.Engine(knowledge="wordnet")) as url:
        opened(page, url, "Who played Princess Leia in Star Wars?")
        expect(page.locator("#tabs button")).to_have_count(0)
        assert page.evaluate(f"{CY}.nodes('.relation').length")
        opened(page, url, EXAMPLES[0])
        press(page, "Concepts")
        expect(page.locator(".legend")).to_contain_text("sense")
        assert "✓ film" in page.evaluate(
            f"{CY}.edges('.chosen').map(e => e.source().data('label'))"
        )
