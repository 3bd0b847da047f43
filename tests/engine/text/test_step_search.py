"""The search for chains of steps, driven by fakes."""

import re
from itertools import count
from types import SimpleNamespace

from engine.text.steps.search import MAX_QUESTIONS, MAX_STEPS, StepSearch
from engine.text.steps.splits import Split
from kb.text.names import Span
from nn.tokens import Kind, Role

QUESTION = "Where was the father of the author of Emma born?"
KNOWN = {
    "Who is the author of Emma?": {"Jane Austen": 0.6, "Emma Tennant": 0.4},
    "Who is the father of Jane Austen?": {"George": 0.9},
    "Who is the father of Emma Tennant?": {"Christopher": 0.9},
    "Where was George born?": {"Tonbridge": 0.9},
    "Where was Christopher born?": {"Innerleithen": 0.9},
}


def innermost(question):
    found = re.search(r"the \w+ of [A-Z]\w*( [A-Z]\w*)?", question)
    return [Split(question, Role.PERSON, (Span(*found.span()),))] if found else []


def guess(text, probability):
    return SimpleNamespace(
        answer=SimpleNamespace(text=text, kind=Kind.SPAN), probability=probability
    )


def search(known, question=QUESTION):
    asked = []

    def ask(simpler, _one_hop):
        asked.append(simpler)
        return [guess(*pair) for pair in known.get(simpler, {}).items()]

    chains = StepSearch(innermost, ask).chains([question])
    return [[step.text for step in chain] for chain in chains], asked


def test_each_step_asks_about_the_last_ones_answer():
    chains, asked = search(KNOWN)
    assert chains == [["Jane Austen", "George", "Tonbridge"]]
    assert len(asked) == 3  # the second reading could not have done better


def test_a_second_reading_is_followed_where_the_first_leads_nowhere():
    chains, _ = search(KNOWN | {"Where was George born?": {"1731": 0.05}})
    assert chains[-1] == ["Emma Tennant", "Christopher", "Innerleithen"]


def test_a_name_that_was_asked_about_is_no_step_forward():
    chains, _ = search(
        KNOWN | {"Who is the father of Jane Austen?": {"Austen": 0.9, "George": 0.5}}
    )
    assert chains[0] == ["Jane Austen", "George", "Tonbridge"]


def test_a_question_with_no_part_is_not_asked_again():
    assert search(KNOWN, "Where was George born?") == ([], [])


def test_a_step_reads_single_passages_unless_it_compares():
    def one_hops(question, compares):
        told = []

        def ask(_simpler, one_hop):
            told.append(one_hop)
            return [guess(f"Name{len(told)}", 1)]

        StepSearch(innermost, ask, compares=compares).chains([question])
        return told

    assert one_hops(QUESTION, compares=False) == [True, True, True]
    assert one_hops("Who is older, the author of Emma or Ida?", compares=True) == [True, False]


def test_the_search_ends_however_many_ways_there_are():
    numbers, asked = count(), []

    def ask(question, _one_hop):
        asked.append(question)
        return [guess(f"Name{next(numbers)}", 0.5) for _ in range(5)]

    chains = StepSearch(innermost, ask).chains([f"Who is {'the heir of ' * 9}Ida?"])
    assert len(asked) == len(set(asked)) <= MAX_QUESTIONS
    assert {len(chain) for chain in chains} == {MAX_STEPS}
