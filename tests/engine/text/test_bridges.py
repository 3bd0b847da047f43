"""Which names the search hops by."""

import torch

from engine.text.explore.bridges import bridges, naming
from engine.text.reading import AnswerCandidate, Hop, Reading
from graphs.links import LinkGraph
from kb.passage import Mention, Passage
from kb.passage_store import PassageStore
from kb.text.names import Span
from nn.tokens import Kind

PLAY = Passage("a", "a", ("Ines Okafor wrote Low Tide in Porto, and Porto loved it.",), "Low Tide")


def mention(text, after=0):
    [line] = PLAY.lines
    start = line.text.index(text, after)
    return Mention(line, Span(start, start + len(text)))


def names(**found):
    return [hop.name.text for hop in bridges(Reading([], 0.0, **found))]


def test_the_name_in_an_answer_is_a_bridge():
    place = mention("Ines Okafor wrote")
    answer = AnswerCandidate(place.text, Kind.SPAN, 0.9, torch.zeros(1), place)
    assert names(candidates=[answer]) == ["Ines Okafor"]


def test_a_name_is_followed_once_and_leaves_room_for_a_near_miss():
    hops = [Hop(mention("Porto"), 0.9), Hop(mention("Porto", 40), 0.8)]
    weak = [Hop(mention("Ines Okafor"), 0.2)]
    assert names(hops=hops, weak_hops=weak) == ["Porto", "Ines Okafor"]


def test_a_hop_leads_only_to_passages_with_most_of_its_name():
    texts = ["Paul Renn married Ines Okafor.", "Ines Berg married young.", "They married."]
    passages = [Passage(text, text, (text,)) for text in texts]
    links = LinkGraph(PassageStore.in_memory(passages), "Who married?")
    kept = naming("Ines Okafor", list(map(links.node, passages)), links)
    assert [links.passage(node).text for node in kept] == texts[:1]
