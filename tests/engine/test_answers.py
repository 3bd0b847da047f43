"""The shipped weights, through the Python interface."""

import pytest
import rdflib
from torch_geometric.data import Data

import engine
from engine.demo import EXAMPLES, FACTS
from tests.servers import oxigraph_serving

QUALITY_CAFE = (
    "Who is the director of the 2003 film which has scenes in it filmed at the Quality Cafe "
    "in Los Angeles?"
)
PRIME_MINISTER = "Who was the prime minister of Spain in 2011?"


def marked(answer):
    return [item.text[slice(*item.span)] for item in answer.evidence if item.span]


def test_the_demo_question_goes_by_way_of_old_school():
    answer = engine.answer(QUALITY_CAFE)
    assert (answer.text, answer.source) == ("Todd Phillips", "text")
    assert marked(answer) == ["Old School", "Todd Phillips"]
    assert len(answer.passages) >= 5
    graph = answer.graphs["cognitive"]
    assert isinstance(graph, Data)
    assert [graph.label[node] for node in graph.chosen[1:]] == [
        "Quality Cafe (diner)",
        "Old School (film)",
        "Todd Phillips",
    ]


@pytest.mark.parametrize(
    ("question", "wanted"),
    [
        (EXAMPLES[0], "Todd Phillips"),
        ("Where was the director of Se7en born?", "Denver"),
        ("Who founded the university where the author of Dracula studied?", "Elizabeth I"),
        ("Who was born first, Mary Shelley or Bram Stoker?", "Mary Shelley"),
        ("Which river is shorter, the Danube or the Rhine?", "Rhine"),
        ("Which film has the younger director, Se7en or Catch Me If You Can?", "Se7en"),
        ("Are David Fincher and Jean-Pierre Jeunet both American?", "no"),
        ("Is David Fincher older than Steven Spielberg?", "no"),
        ("Is Steven Spielberg older than David Fincher?", "yes"),
        ("Were Se7en and Old School released in the same year?", "no"),
        ("Who died first, Mary Shelley or Bram Stoker?", "Mary Shelley"),
        (PRIME_MINISTER, "José Luis Rodríguez Zapatero"),
        ("What was Taylor Swift's first album?", "Taylor Swift"),
        ("Who played Princess Leia in Star Wars?", "Carrie Fisher"),
    ],
)
def test_the_demo_answers(question, wanted):
    assert wanted in engine.answer(question).text


@pytest.mark.parametrize(
    ("question", "births"),
    [
        ("Which film has the younger director, Se7en or Catch Me If You Can?", ["1962", "1946"]),
        ("Which novel has the younger author, Dracula or Frankenstein?", ["1847", "1797"]),
    ],
)
def test_a_comparison_through_bridges_takes_the_bridges_values(question, births):
    assert [side.value[-4:] for side in engine.answer(question).compared] == births


def test_a_hurried_question_of_facts_gets_the_right_guess():
    answer = engine.answer("who was prime minister of spain in 2000?", min_confidence=0)
    assert answer.text == "José María Aznar"


def test_numbers_are_compared_across_units():
    answer = engine.answer(EXAMPLES[1])
    assert "Empire State Building" in answer.text
    assert [side.value for side in answer.compared] == ["330 metres", "1,250 feet"]


@pytest.mark.parametrize(
    "question",
    [
        "zzyzx qwfp?",
        "Where was the director of Ghost World born?",
        'a:b AND "c',
        "Is it?",
        "How tall is the Statue of Liberty?",
    ],
)
def test_what_the_demo_does_not_say_is_not_known(question):
    answer = engine.answer(question)
    assert (answer.text, answer.source, answer.values, answer.sparql) == (None, None, [], None)


def test_a_broken_chain_shows_how_far_it_got():
    answer = engine.answer("Where was the director of Ghost World born?")
    assert "Terry Zwigoff" in answer.evidence[0].text
    graph = answer.graphs["cognitive"]
    assert [graph.label[node] for node in graph.chosen[1:]] == ["Ghost World (film)"]


@pytest.mark.parametrize(
    ("question", "wanted"),
    [
        ("Was the office move later than the audit?", "yes"),
        pytest.param(
            "Did the office move happen after the audit?",
            "yes",
            marks=pytest.mark.xfail(reason="the reader misses the two events, in floats too"),
        ),
        ("Did the audit happen after the office move?", "no"),
    ],
)
def test_the_order_of_two_events_is_read_off_their_dates(question, wanted):
    context = "The audit took place on 3 March 2021. The office move happened on 9 June 2021."
    assert engine.answer(question, context=context).text == wanted


def test_one_word_may_stand_for_two_hops():
    context = (
        "Eva Roos is the daughter of Karl Roos and Mia Berg. Karl Roos is the son of Anton Roos. "
        "Mia Berg is the daughter of Ola Berg."
    )
    question = "Who is the paternal grandfather of Eva Roos?"
    assert engine.answer(question, context=context).text == "Anton Roos"


def test_given_text_of_any_length_is_read():
    filler = " ".join(f"Crate {number} was stored in the east wing." for number in range(3000))
    context = f"{filler} The lease was signed by Ingrid Aas. {filler}"
    assert engine.answer("Who signed the lease?", context=context).text == "Ingrid Aas"


def test_a_cloze_query_is_filled_in():
    context = "Ferries stayed in port in Bergen on Monday. Mayor Ola Berg blamed the storm."
    query = "The wind will ease by Friday, @placeholder told reporters."
    assert "Ola Berg" in engine.answer(query, context=context, min_confidence=0).text


def test_cycles_and_hubs_end_within_the_node_budget(tmp_path):
    ring = [
        {"title": f"Stop {n}", "text": f"Stop {n} in Ur follows Stop {n - 1}."} for n in range(3000)
    ]
    with engine.Engine(tmp_path / "index") as qa:
        qa.add(ring, {"title": "Stop -1", "text": "Stop -1 in Ur follows Stop 2999."})
        graphs = qa.answer("Which stop in Ur comes before the one before Stop 0?").graphs
    assert 1 < graphs["cognitive"].num_nodes <= 15
    assert graphs["links"].num_nodes < 1000


def test_a_chain_goes_from_text_to_facts():
    answer = engine.answer(EXAMPLES[3])
    sentence, fact = answer.evidence
    assert (answer.text, answer.source) == ("Modesto", "hybrid")
    assert (sentence.title, fact.object) == ("American Graffiti", answer.values[0].value)
    rows = rdflib.Graph().parse(FACTS).query(answer.sparql)
    assert [str(row[0]) for row in rows] == [fact.object]
    assert "entity" in answer.graphs["cognitive"].kind


def test_a_chain_goes_from_facts_to_text(tmp_path):
    facts = "<urn:x:Harbour_Lights> <urn:x:director> <urn:x:Ines_Okafor> ."
    with engine.Engine(tmp_path / "index") as qa:
        qa.add(rdflib.Graph().parse(data=facts))
        qa.add({"title": "Ines Okafor", "text": "Ines Okafor is a filmmaker. She died in Porto."})
        qa.add({"title": "Paul Renn", "text": "Paul Renn was a director. He died in Graz."})
        answer = qa.answer("Where did the director of Harbour Lights die?")
    assert (answer.text, answer.source) == ("Porto", "hybrid")
    assert answer.evidence[0].object == "urn:x:Ines_Okafor"


def test_a_small_source_that_never_names_the_subject_gives_no_answer(tmp_path):
    with engine.Engine(tmp_path / "index") as qa:
        qa.add({"title": "Ines Okafor", "text": "Ines Okafor is a filmmaker. She died in Porto."})
        qa.add({"title": "Paul Renn", "text": "Paul Renn was a director. He died in Graz."})
        assert qa.answer("Where did the director of Harbour Lights die?").text is None
        assert qa.answer("Where did Paul Renn die?").text == "Graz"


def test_an_open_question_never_gets_yes_or_no_from_facts():
    facts = "PREFIX : <urn:x:> :Ines_Okafor :child :Ada . :Paul_Renn :child :Bo ."
    graph = rdflib.Graph().parse(data=facts)
    answer = engine.answer("What are both Ines Okafor and Paul Renn?", graph=graph)
    assert {answer.text, *(rival.answer for rival in answer.alternatives)}.isdisjoint({"yes", "no"})


def test_every_backend_gives_the_same_facts(tmp_path):
    wanted = engine.answer(PRIME_MINISTER)
    with oxigraph_serving(FACTS, tmp_path / "store") as url, engine.Engine(tmp_path / "i") as qa:
        qa.add(endpoint=url)
        found = [qa.answer(PRIME_MINISTER), engine.answer(PRIME_MINISTER, endpoint=url)]
    found.append(engine.answer(PRIME_MINISTER, graph=rdflib.Graph().parse(FACTS)))
    assert [answer.values for answer in found] == [wanted.values] * 3
    assert len(wanted.values) == 2


def test_a_result_that_is_cut_says_so(tmp_path):
    staff = "".join(f"<urn:x:Acme> <urn:x:employee> <urn:x:P{n}> .\n" for n in range(1100))
    (tmp_path / "staff.nt").write_text(staff)
    with engine.Engine(tmp_path / "index", min_confidence=0) as qa:
        qa.add(tmp_path / "staff.nt")
        answer = qa.answer("Who are the employees of Acme?")
    assert (len(answer.values), answer.truncated) == (1000, True)


def test_answer_many_keeps_order_and_ids():
    lines = [{"id": 7, "question": "Who left?", "context": "Maria left at noon."}, EXAMPLES[0]]
    with engine.Engine() as qa:
        assert [(a.id, a.text) for a in qa.answer_many(lines)] == [
            (7, "Maria"),
            (None, "Todd Phillips"),
        ]


@pytest.mark.parametrize(
    ("question", "options", "cause"),
    [
        (" ", {}, "empty"),
        ("a" * 2001, {}, "too long"),
        ("Who?", {"index": "no-such-index"}, "no index at"),
        ("Who?", {"min_confidence": 2}, "from 0 to 1"),
        ("Who?", {"weights": "."}, "no hopgraph weights"),
        ("Who?", {"knowledge": "nell", "context": "Bo."}, "train nell"),
        ("Who?", {"device": "abacus"}, "abacus"),
    ],
)
def test_bad_input_raises_a_hopgraph_error(question, options, cause):
    with pytest.raises(engine.HopgraphError, match=cause):
        engine.answer(question, **options)


@pytest.mark.parametrize(
    ("question", "wanted"),
    [
        ("Who has to approve a refund?", "the treasurer"),
        ("Who is the treasurer?", "Ola Berg"),
        ("How often is the Vesta checked?", "every month"),
        ("What is the grade of the Juno?", "1"),
    ],
)
def test_a_folder_is_followed_through_table_keys(tmp_path, question, wanted):
    files = {
        "refunds.txt": "Any refund has to be approved by the treasurer.",
        "staff.md": "# Staff\n\n- Chair: Eva Roos\n- Treasurer: Ola Berg\n- Secretary: Ivo Lund",
        "boats.csv": "Boat,Grade\nJuno,1\nVesta,3\nCeres,2",
        "checks.csv": "Grade,Checked\n1,every day\n2,every week\n3,every month",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    with engine.Engine(tmp_path / "index", min_confidence=0) as qa:
        qa.add(tmp_path)
        assert qa.answer(question).text == wanted


HANDBOOK = {
    "joining.md": "# Joining\n\nYour introductory period lasts 90 days.\n\n## First day\n\n"
    "Please bring:\n\n- Your passport\n- Bank details\n- The signed contract",
    "travel.md": "# Travel\n\nWe pay 45p a mile. "
    "Parking fees can be claimed as well as mileage.\n\n"
    "## Stipend\n\nThe tech stipend is $1,027 a year in the US and $1,287 a year in Canada.",
    "releases.md": "# Releases\n\nReleases go out on Tuesdays. We never deploy on Fridays, because "
    "nobody is on call at the weekend to roll back a bad release.\n\n## Access\n\n"
    "To get access to a build server, open a ticket with the platform team. "
    "Then add your SSH key to your profile.\n\n"
    "## Platforms\n\nThe app is built for Linux, macOS, Windows and Android.",
}


@pytest.fixture(scope="module")
def handbook(tmp_path_factory):
    folder = tmp_path_factory.mktemp("handbook")
    for name, text in HANDBOOK.items():
        (folder / name).write_text(text)
    with engine.Engine(folder / "index") as qa:
        qa.add(folder)
        yield qa


@pytest.mark.parametrize(
    ("question", "kind", "wanted"),
    [
        ("How long is probation?", "span", "90 days"),
        ("I'm in Canada. How big is my tech stipend?", "span", "$1,287"),
        ("Can I claim parking on top of mileage?", "boolean", "yes"),
        ("Why don't we deploy on Fridays?", "quote", "nobody is on call at the weekend"),
        ("how do i get access to a build server", "quote", "platform team. Then add your SSH key"),
    ],
)
def test_a_handbook_gives_the_kind_of_answer_that_is_wanted(handbook, question, kind, wanted):
    answer = handbook.answer(question, min_confidence=0)
    assert (answer.kind, wanted in answer.text) == (kind, True), answer.text


@pytest.mark.parametrize(
    ("question", "items"),
    [
        (
            "What things do I bring on my first day?",
            ["Your passport", "Bank details", "The signed contract"],
        ),
        ("Which platforms is the app built for?", ["Linux", "macOS", "Windows", "Android"]),
    ],
)
def test_a_list_is_whole_and_each_item_has_its_evidence(handbook, question, items):
    answer = handbook.answer(question)
    assert (answer.kind, [value.label for value in answer.values]) == ("list", items)
    assert marked(answer)[-len(items) :] == items


def test_what_a_handbook_is_far_from_shows_no_passage(handbook):
    answer = handbook.answer("Who won the World Cup in 1998?")
    assert (answer.text, answer.kind, answer.evidence) == (None, None, [])


def test_a_passage_is_doubted_where_its_file_is_about_something_else(tmp_path):
    (tmp_path / "a.md").write_text(
        "# Terms\n\nKelvo cleans.\n\n## Contacts\n\nOur agent is Eva Roos."
    )
    (tmp_path / "b.md").write_text("# Deliveries\n\nBrisko brings the post.")
    with engine.Engine(tmp_path / "index") as qa:
        qa.add(tmp_path)
        answers = qa.answer_many(f"Who is our agent at {firm}?" for firm in ("Kelvo", "Brisko"))
    assert answers[0].text == "Eva Roos"
    assert answers[1].confidence < answers[0].confidence - 0.2


def test_one_short_sentence_is_enough_to_answer_from():
    said = {"Who left?": "Maria left at noon.", "What colour is the van?": "The van is green."}
    said |= {"Who won?": "Peter won the race.", "Where does Anna live?": "Anna likes tea."}
    answers = [engine.answer(question, context=text).text for question, text in said.items()]
    assert answers == ["Maria", "green", "Peter", None]


def test_every_graph_comes_in_every_format():
    answer = engine.answer(EXAMPLES[3], knowledge="wordnet")
    for name in ("cognitive", "links", "semantic", "concepts"):
        for form in ("text", "json", "dot", "graphml", "html"):
            assert "George" in answer.export(name, form), (name, form)


def test_a_first_name_finds_a_role_among_better_known_namesakes():
    graph, wd = rdflib.Graph().parse(FACTS), rdflib.Namespace("http://www.wikidata.org/entity/")
    child = rdflib.URIRef("http://www.wikidata.org/prop/direct/P40")
    for number in range(12):
        namesake = wd[f"Q9{number:08}"]
        graph.add((namesake, rdflib.RDFS.label, rdflib.Literal(f"Leia N{number}", "en")))
        graph += ((namesake, child, wd[f"Q8{n:08}"]) for n in range(30))
    assert engine.answer("who plays leia in star wars?", graph=graph).text == "Carrie Fisher"
