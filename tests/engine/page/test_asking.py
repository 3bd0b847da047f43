"""Answers, their sources, corrections, the history and the token."""

import pytest
from playwright.sync_api import expect

import engine
from engine.demo import EXAMPLES
from tests.servers import hopgraph_serving

MARKUP = '<img src=x onerror="document.title=1"></script>'
FILLER = "".join(f"## Room {n}\nRoom {n} has {n} chairs.\n" for n in range(1, 131))
HANDBOOK = f"""# Handbook
{FILLER}## Refunds
\U0001f4b6 Refunds are approved by Tom Reyes. Priya Nair signs the cheques.
## First day
Bring these on your first day:
- a passport
- two photos
- your bank details
"""


@pytest.fixture(scope="module")
def office(tmp_path_factory):
    (docs := tmp_path_factory.mktemp("page") / "docs").mkdir()
    (docs / "handbook.md").write_text(HANDBOOK, encoding="utf-8")
    (docs / "orders.csv").write_text(
        "Order,Region,Amount\nA1,North,10\nA2,South,25\nA3,North,5\nA4,South,20\n"
    )
    (qa := engine.Engine(docs.parent / "index")).add(docs, vectors=False)
    with hopgraph_serving(qa, allow_corrections=True) as url:
        yield url


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def test_asking_by_keyboard_shows_the_chain(page, demo):
    page.goto(demo)
    page.keyboard.type(f"{EXAMPLES[0]}\n")
    expect(page.locator("#answer")).to_have_text("Todd Phillips")
    expect(page.locator("mark")).to_have_text(["Old School", "Todd Phillips"])
    expect(page.locator(".canvas")).to_have_count(0)
    expect(button(page, "Correct this")).to_have_count(0)


def test_each_step_heads_its_own_evidence(page, demo):
    page.goto(f"{demo}?q=What did the mother of the author of Frankenstein write?")
    expect(page.locator("#evidence .step")).to_have_count(3)
    expect(page.locator("#evidence .step").nth(1)).to_have_text(
        "Who is the mother of Mary Shelley? → Mary Wollstonecraft"
    )


def test_evidence_names_its_file_and_opens_it_at_the_sentence(phone, office):
    phone.goto(f"{office}?q=Who approves refunds?")
    expect(phone.locator("#evidence mark")).to_have_text("Tom Reyes")
    phone.get_by_role("button", name="handbook.md \u203a Refunds").click()
    mark = phone.locator("#reader mark").first
    expect(mark).to_have_text("\U0001f4b6 Refunds are approved by Tom Reyes.")
    expect(mark).to_be_in_viewport()
    button(phone, "Earlier").click()
    expect(phone.locator("#reader .passage").first).to_have_text("Room 1 has 1 chairs.")
    expect(phone.locator("#reader .passage")).to_have_count(132)
    phone.keyboard.press("Escape")
    expect(phone.locator("#reader")).to_be_hidden()


def test_a_list_and_a_table_are_laid_out_and_a_row_opens(page, office):
    page.goto(f"{office}?q=What should I bring on my first day?")
    expect(page.locator("#answer li")).to_have_text(
        ["a passport", "two photos", "your bank details"]
    )
    page.goto(f"{office}?q=What is the total amount for each region?")
    expect(page.locator("#answer td")).to_have_text(["North", "15", "South", "45"])
    expect(page.locator("#evidence .source").first).to_have_text("Computed from orders.csv")
    page.get_by_role("button", name="row 3").click()
    expect(page.locator("#reader .cited")).to_contain_text("Row 3Order: A2")


def test_facts_name_their_source_and_no_statement(page, demo):
    page.goto(f"{demo}?q={EXAMPLES[2]}")
    expect(page.locator("#evidence .source")).to_have_text("Facts from facts.ttl")
    expect(page.locator("#evidence .said").first).to_have_text(
        "Mariano Rajoy · position held · Prime Minister of Spain"
    )
    expect(page.locator("#evidence .said")).to_have_count(6)


def test_not_knowing_offers_passages_and_so_does_a_search(page, office):
    page.goto(f"{office}?q=Which bank prints the cheques for the Oslo branch?")
    expect(page.locator("#answer")).to_contain_text("know")
    expect(page.locator("#hits")).to_contain_text("signs the cheques")
    page.get_by_label("Question", exact=True).fill("passport")
    button(page, "Search").click()
    expect(page.locator("#result")).to_be_hidden()
    page.locator("#hits .source", has_text="First day").click()
    expect(page.locator("#reader .cited")).to_be_in_viewport()


def test_an_answer_can_be_corrected_and_the_correction_withdrawn(page, office):
    page.goto(f"{office}?q=Who approves a refund?")
    button(page, "Correct this").click()
    page.keyboard.type("Nobody Else\n")
    expect(page.locator("#refused")).to_contain_text("No passage says")
    page.get_by_label("The right answer").fill("Priya Nair")
    button(page, "Save").click()
    expect(page.locator("#rating")).to_contain_text("Correction")
    expect(page.locator("#evidence mark")).to_have_text("Priya Nair")
    button(page, "Withdraw the correction").click()
    expect(page.locator("#answer")).to_have_text("Tom Reyes")


def test_the_history_the_title_and_the_link_follow_the_question(phone, demo):
    phone.goto(demo)
    button(phone, EXAMPLES[2]).click()
    expect(phone).to_have_title(f"{EXAMPLES[2]} · hopgraph")
    button(phone, "Copy SPARQL").click()
    expect(button(phone, "Copied")).to_be_in_viewport()
    assert "SELECT" in phone.evaluate("navigator.clipboard.readText()")
    assert phone.evaluate("document.documentElement.scrollWidth") <= 360
    phone.go_back()
    expect(phone.locator("#result")).to_be_hidden()
    expect(phone.get_by_label("Question", exact=True)).to_have_value("")
    expect(phone).to_have_title("hopgraph")
    phone.go_forward()
    button(phone, "Copy link").click()
    phone.goto(phone.evaluate("navigator.clipboard.readText()"))
    expect(phone.locator("#answer")).to_contain_text("Zapatero")


def test_a_long_slow_question_is_seen_whole_and_can_be_cancelled(phone, demo):
    held = []
    phone.route("**/answer", lambda route: held.append(route))
    with phone.expect_request("**/answer"):
        phone.goto(f"{demo}?q={' '.join(EXAMPLES)}")
    expect(phone.locator("#status")).to_contain_text("Reading")
    assert phone.evaluate(
        "question.scrollHeight <= question.clientHeight && question.clientHeight > 99"
    )
    with phone.expect_event("requestfailed"):
        button(phone, "Cancel").click()
    expect(phone.locator("#status")).to_have_text("Cancelled.")
    expect(phone.locator("#error")).to_be_hidden()
    phone.route("**/answer", lambda route: route.abort())
    button(phone, "Ask").click()
    expect(phone.locator("#error")).to_contain_text("cannot be reached")


def test_the_token_is_checked_trimmed_and_kept(page):
    with hopgraph_serving(engine.Engine(context="Bo left."), token="open\u2013sesame") as url:
        page.goto(f"{url}?q=Who left?")
        expect(page.locator("#error")).to_contain_text("needs its access token")
        page.keyboard.type("shut\u2013sesame\n")
        expect(page.locator("#error")).to_contain_text("token is wrong")
        page.keyboard.type(" open\u2013sesame \n")
        expect(page.locator("#answer")).to_have_text("Bo")
        page.reload()
        expect(page.locator("#answer")).to_have_text("Bo")
        expect(page.get_by_label("Access token")).to_be_hidden()


def test_markup_stays_text_in_the_page_and_in_the_offline_export(page, tmp_path):
    qa = engine.Engine(
        context=[{"title": MARKUP, "text": f"Ingrid Aas signed the lease. {MARKUP}"}]
    )
    with hopgraph_serving(qa) as url:
        for address, place in (("q=Who signed the lease?", "#evidence"), ("search=lease", "#hits")):
            page.goto(f"{url}?{address}")
            expect(page.locator(place)).to_contain_text(MARKUP)
            page.locator(f"{place} .source").click()
            expect(page.locator("#passages")).to_contain_text(MARKUP)
            assert page.locator("main img, dialog img").count() == 0
    (tmp_path / "g.html").write_text(qa.answer("Who signed the lease?").export("cognitive", "html"))
    page.context.set_offline(True)
    page.goto((tmp_path / "g.html").as_uri())
    expect(page.locator(".details h3")).to_have_text(MARKUP)
    assert page.locator("img").count() == 0
    assert page.evaluate("graph.drawing.cy.nodes().length") == 3
