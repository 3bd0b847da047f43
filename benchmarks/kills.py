"""The model-based test of the index, until so many writers have been killed: kills.py [KILLS]."""

import logging
import sys
from collections import Counter
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

sys.path.append(str(Path(__file__).parents[1]))

from tests.index_model import World

STEPS = 60  # of one history


def main(kills: int) -> None:
    logging.disable(logging.WARNING)
    done = Counter[str]()
    for seed in count():
        with TemporaryDirectory() as folder:
            world = World(Path(folder).resolve(), seed)
            for _ in range(STEPS):
                world.step(fault_share=0.3, kill_share=1)
        done += world.done
        print(f"seed {seed}: {done['kills']} kills", file=sys.stderr)
        if done["kills"] >= kills:
            break
    print(f"{(seed + 1) * STEPS} steps, and the index equalled a fresh one after each:", dict(done))


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1000)
