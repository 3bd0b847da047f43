"""Sixteen clients against `hopgraph serve`: serving.py [SECONDS]. Reads memory from /proc."""

import re
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random
from statistics import median

import httpx
from sets import HOPGRAPH, gold_file, index_of, read

CLIENTS = 16


def megabytes(pid: int) -> int:
    return int(re.search(r"VmRSS:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) // 1024


def run(url: str, pid: int, duration: float) -> None:
    def ask(question: str) -> dict | int:
        reply = http.post("answer", json={"question": question})
        return reply.json() | {"seconds": 0} if reply.is_success else reply.status_code

    def client(seed: int) -> Counter:
        outcomes, random = Counter(), Random(seed)
        while time.monotonic() < end:
            got = ask(question := random.choice(questions))
            outcomes[
                got if isinstance(got, int) else "same" if got == alone[question] else "other"
            ] += 1
            time.sleep(2 * (got == 503))
        return outcomes

    http = httpx.Client(base_url=url, timeout=120, trust_env=False)
    questions = [gold["question"] for gold in read(gold_file("hotpotqa/dev"))[:10]]
    alone = {question: ask(question) for question in questions}
    end, health, memory = time.monotonic() + duration, [], []
    with ThreadPoolExecutor(CLIENTS) as pool:
        clients = pool.map(client, range(CLIENTS))
        while time.monotonic() < end:
            health.append(1000 * http.get("health").elapsed.total_seconds())
            memory.append(megabytes(pid))
            time.sleep(0.5)
    print("Answers, beside one client's:", dict(sum(clients, Counter())))
    print(f"Health: median {median(health):.0f} ms, slowest {max(health):.0f} ms")
    print(f"Memory: {memory[0]} MB at first, {max(memory)} at most, {memory[-1]} at last")


def main(duration: str = "120") -> None:
    command = [HOPGRAPH, "serve", "--port", "0", "--index", index_of("hotpotqa")]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            url = next(line.split()[-1] for line in server.stderr if line.startswith("Serving"))
            run(url, server.pid, float(duration))
        finally:
            server.terminate()


if __name__ == "__main__":
    main(*sys.argv[1:])
