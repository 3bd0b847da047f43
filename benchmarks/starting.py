"""What somebody at a terminal waits for: a cold command, and one through the resident process."""

import json
import os
import subprocess
import time
from statistics import median
from tempfile import TemporaryDirectory

from measuring import cost
from rivals import RELEASE, released_hopgraph
from sets import HOPGRAPH, SOURCES, WORK, gold_file, index_of, read

QUESTIONS = [gold["question"] for gold in read(gold_file("hotpotqa/dev"))[:10]]


def cold() -> None:
    indexes = {HOPGRAPH: index_of("hotpotqa"), released_hopgraph(): WORK / f"index-{RELEASE}"}
    cost(released_hopgraph(), "add", *SOURCES["hotpotqa"], "--index", WORK / f"index-{RELEASE}")
    turns = [
        [cost(program, "ask", question, "--index", index) for program, index in indexes.items()]
        for question in QUESTIONS
    ]
    for name, own in zip(("now", RELEASE), zip(*turns, strict=True), strict=True):
        print(f"a cold ask, {name}: {median(spent.seconds for spent in own):.2f} s")
    with TemporaryDirectory() as empty:
        first = cost("env", f"HOPGRAPH_CACHE={empty}", HOPGRAPH, "ask", QUESTIONS[1])
    print(f"a first ask of the demo, which converts the models: {first}")


def resident() -> None:
    def beyond_the_answer(question: str) -> float:
        command = [HOPGRAPH, "ask", question, "--resident", "--json", "--index", index]
        started = time.perf_counter()
        printed = subprocess.check_output(command, env=os.environ | {"HOPGRAPH_RESIDENT_IDLE": "3"})
        whole.append(time.perf_counter() - started)
        return whole[-1] - json.loads(printed)["seconds"]

    index, whole = index_of("hotpotqa"), []
    _, *beyond = map(beyond_the_answer, [QUESTIONS[-1], *QUESTIONS])
    print(f"resident: {median(whole[1:]):.2f} s, {median(beyond):.2f} s beyond the answer's time")


if __name__ == "__main__":
    for command in (["--help"], ["info", "--index", index_of("hotpotqa")]):
        print(f"{command[0]}: {min(cost(HOPGRAPH, *command) for _ in range(3)).seconds:.2f} s")
    cold()
    resident()
