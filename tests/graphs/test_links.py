import pytest

from graphs.export import to_records
from graphs.links import QUESTION, LinkGraph
from kb.given_text import GivenText
from kb.passage_store import PassageStore
from kb.readers.records import record_passages

FILLER = [{"id": f"f{n}", "text": f"Nothing happened on day {n}."} for n in range(30)]


def reasons(start, other, question="What about the zebra?"):
    """Why the graph leads from the one document to the other."""
    records = [start | {"id": "start"}, other | {"id": "other"}, *FILLER]
    graph = LinkGraph(
        PassageStore.in_memory(p for r in records for p in record_passages(r)), question
    )
    [node] = (n for n in graph.successors(QUESTION) if graph.passage(n).id == "start")
    edges = graph.successors(node).items()
    return {
        link.via for target, links in edges if graph.passage(target).id == "other" for link in links
    }


@pytest.mark.parametrize(
    ("start", "other", "via"),
    [
        ({"text": "A zebra.", "links": ["other"]}, {"text": "Stripes."}, "link"),
        (
            {"text": "A zebra lives at Oak Farm."},
            {"title": "Oak Farm (Kent)", "text": "Big."},
            "title",
        ),
        ({"text": "Ana Ruiz feeds the zebra."}, {"text": "We pay Ana Ruiz."}, "name"),
        ({"text": "Ana Ruiz feeds the zebra."}, {"text": "Ruiz is from Quito."}, "name"),
        ({"text": "The zebra is kept in pen-north."}, {"text": "We heat pen-north."}, "name"),
        (
            {"text": "For the zebra, write to vet@example.org."},
            {"text": "Bo has vet@example.org."},
            "name",
        ),
        (
            {"text": "The zebra needs the Animal Care Board (ACB)."},
            {"text": "The ACB meets."},
            "name",
        ),
        ({"title": "Zed", "text": "A zebra."}, {"text": "Bo bought Zed."}, "backlink"),
    ],
)
def test_edges_come_from_the_text(start, other, via):
    assert via in reasons(start, other)


def test_neighbouring_passages_are_joined():
    graph = LinkGraph(GivenText.of("A zebra came. " + "It was a dull day. " * 150), "Which zebra?")
    first = next(iter(graph.successors(QUESTION)))
    assert "neighbour" in {link.via for links in graph.successors(first).values() for link in links}


def test_a_hub_adds_only_a_few_nodes():
    records = [
        {"title": "Hub", "text": "A zebra."},
        *({"text": f"Item {n} is at the Hub."} for n in range(3000)),
    ]
    graph = LinkGraph(GivenText.of(records), "Where is the zebra?")
    graph.candidates([1])
    assert len(to_records(graph.data)["nodes"]) < 30
