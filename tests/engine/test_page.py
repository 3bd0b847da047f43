"""The web page and the HTML export, in headless Chromium."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

import engine
from engine.demo import EXAMPLES
from tests.servers import hopgraph_serving

MARKUP = '<img src=x onerror="document.title=1"></script>'
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
NODES = "document.getElementById('graph').cy.nodes"
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


@pytest.fixture
def page(browser):
    context = browser.new_context(permissions=["clipboard-read", "clipboard-write"])
    page, errors = context.new_page(), []
    page.on("pageerror", lambda error: errors.append(error))
    yield page
    context.close()
    assert errors == []


@pytest.fixture(scope="module")
def demo():
    with hopgraph_serving(engine.Engine()) as url:
        yield url


def test_asking_by_keyboard_shows_the_chain_and_the_graph(page, demo):
    page.goto(demo)
    page.keyboard.type(f"{EXAMPLES[0]}\n")
    expect(page.locator("#answer")).to_have_text("Todd Phillips")
    expect(page.locator("mark")).to_have_text(["Old School", "Todd Phillips"])
    assert page.evaluate(f"{NODES}('.chosen').length") == 4
    page.locator(".canvas").click(
        position=page.evaluate(f"{NODES}('.passage.chosen')[0].renderedPosition()")
    )
    expect(page.locator(".details")).to_contain_text("West 7th Street")
    page.get_by_role("button", name="Links").press("Enter")
    page.get_by_label("Node", exact=True).select_option(index=0)
    expect(page.locator(".details h3")).to_have_text(EXAMPLES[0])


def test_each_step_heads_its_own_evidence(page, demo):
    page.goto(demo)
    page.keyboard.type("What did the mother of the author of Frankenstein write?\n")
    expect(page.locator("#evidence .step")).to_have_count(3)
    expect(page.locator("#evidence .step").nth(1)).to_have_text(
        "Who is the mother of Mary Shelley? → Mary Wollstonecraft"
    )
    assert page.evaluate(f"{NODES}('.step.chosen').length") == 2


def test_an_example_can_be_copied_and_shared_on_a_narrow_screen(page, demo):
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(demo)
    page.get_by_role("button", name=EXAMPLES[2]).click()
    page.get_by_role("button", name="Copy SPARQL").click()
    assert "SELECT" in page.evaluate("navigator.clipboard.readText()")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.get_by_role("button", name="Copy link").click()
    page.goto(page.evaluate("navigator.clipboard.readText()"))
    expect(page.locator("#answer")).to_contain_text("Zapatero")


def test_not_knowing_waiting_and_failing_each_show(page, demo):
    page.goto(f"{demo}?q=zzyzx")
    expect(page.locator("#answer")).to_contain_text("know")
    held = []
    page.route("**/answer", lambda route: held.append(route))
    with page.expect_request("**/answer"):
        page.get_by_role("button", name="Ask").click()
    expect(page.get_by_role("status")).to_contain_text("Reading")
    held[0].abort()
    expect(page.get_by_role("alert")).to_contain_text("cannot be reached")


def test_markup_stays_text_in_the_page_and_in_the_offline_export(page, tmp_path):
    qa = engine.Engine(
        context=[{"title": MARKUP, "text": f"Ingrid Aas signed the lease. {MARKUP}"}]
    )
    with hopgraph_serving(qa) as url:
        page.goto(f"{url}?q=Who signed the lease?")
        expect(page.locator("#evidence")).to_contain_text(MARKUP)
        assert page.locator("main img").count() == 0
    (tmp_path / "g.html").write_text(qa.answer("Who signed the lease?").export("cognitive", "html"))
    page.context.set_offline(True)
    page.goto((tmp_path / "g.html").as_uri())
    expect(page.locator(".details h3")).to_have_text(MARKUP)
    assert (page.locator("img").count(), page.evaluate(f"{NODES}().length") > 2) == (0, True)
