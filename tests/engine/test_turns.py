"""Questions that are under way together."""

import json
import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest

import engine
from engine import turns

# In a process of its own, since how many run at once is settled on import.
TOGETHER = """
import json, torch, engine
from engine import turns
from engine.demo import EXAMPLES
crowded, is_crowded = [], turns.is_crowded
turns.is_crowded = lambda: crowded.append(is_crowded()) or crowded[-1]
questions, threads = [*EXAMPLES, "Who wrote Frankenstein?", "Who?"], torch.get_num_threads()
together = engine.Engine().answer_many(questions)
alone = [engine.answer(question) for question in questions]
said = [[answer.to_dict() | {"seconds": 0} for answer in own] for own in (together, alone)]
print(json.dumps([*said, any(crowded), threads == torch.get_num_threads()]))
"""


@pytest.fixture
def three_at_once(monkeypatch):
    monkeypatch.setattr(turns, "AT_ONCE", 3)
    monkeypatch.setattr(turns, "_places", threading.Semaphore(3))


@pytest.mark.skipif(os.cpu_count() < 2, reason="one core takes one question at a time")
def test_answers_that_overlap_are_those_of_one_at_a_time():
    environment = os.environ | {"OMP_NUM_THREADS": "2"}
    printed = subprocess.check_output([sys.executable, "-c", TOGETHER], env=environment)
    together, alone, overlapped, has_its_threads = json.loads(printed)
    assert (together, overlapped, has_its_threads) == (alone, True, True)


def test_one_has_the_turn_and_nothing_is_closed_under_a_question(three_at_once):
    running, under_way, seen = [], [], set()

    def question(seed):
        with turns.shared():
            under_way.append(seed)
            for _ in range(5):
                running.append(seed)
                threading.Event().wait(0.0002)
                seen.add(("running", len(running)))
                seen.add(("under way", len(under_way)))
                running.pop()
                with turns.aside():
                    threading.Event().wait(Random(seed).random() / 500)
            under_way.remove(seed)

    def close(_):
        with turns.alone(), turns.aside():
            threading.Event().wait(0.002)
            seen.add(("closing beside", len(under_way)))

    with ThreadPoolExecutor(8) as pool:
        for job in [pool.submit(question if n % 9 else close, n) for n in range(60)]:
            job.result()
    assert dict(sorted(seen)) == {"closing beside": 0, "running": 1, "under way": 3}


def test_whoever_loads_keeps_the_turn():
    with turns.shared():
        with turns.unyielding(), turns.aside():
            assert turns._turn.locked()
        with turns.aside():
            assert not turns._turn.locked()


def test_results_keep_their_order_and_the_first_failure_ends_the_work(three_at_once):
    def halved(number):
        started.append(number)
        threading.Event().wait(Random(number).random() / 500)
        return {n: n / 2 for n in range(50)}[number]

    started = []
    assert list(turns.overlapped(halved, range(50))) == [n / 2 for n in range(50)]
    with pytest.raises(KeyError, match="50"):
        list(turns.overlapped(halved, range(5000)))
    assert max(started) < 4000


def test_a_bad_line_among_many_is_refused():
    with pytest.raises(engine.HopgraphError, match='no "question"'):
        engine.Engine().answer_many(["Who wrote Frankenstein?", {"id": 2}])
