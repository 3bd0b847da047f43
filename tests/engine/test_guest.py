"""`Engine` leaves the program around it as it found it."""

import json
import subprocess
import sys

import pytest

from engine.demo import FACTS
from tests.shop import write_files

# In a process of its own, since the models load only once.
HOST = """
import csv, gc, json, logging, multiprocessing, random, sys
import numpy, psutil, torch, transformers
from huggingface_hub.utils import are_progress_bars_disabled

def settings():
    return {
        "torch": hash(torch.get_rng_state().numpy().tobytes()),
        "numpy": hash(numpy.random.get_state()[1].tobytes()),
        "random": hash(random.getstate()),
        "gradients": torch.is_grad_enabled(),
        "threads": torch.get_num_threads(),
        "verbosity": transformers.logging.get_verbosity(),
        "bars": [transformers.logging.is_progress_bar_enabled(), are_progress_bars_disabled()],
        "start method": multiprocessing.get_start_method(allow_none=True),
        "csv": csv.field_size_limit(),
        "logging": [len(logging.root.handlers), logging.getLogger("opensearch").propagate],
    }

csv.field_size_limit(5)
before, (index, *sources) = settings(), sys.argv[1:]
import engine, kb.opensearch.index
gc.disable()
with engine.Engine(index, knowledge="wordnet") as qa:
    qa.add(sources)
    qa.warm_up()
    answers = qa.answer_many(["Who played Princess Leia?", "How many shops are there?"])
    qa.add({"text": "A second generation."})
    answers.append(qa.answer("Who played Princess Leia?"))
process = psutil.Process()
files = process.open_files() + getattr(process, "memory_maps", list)()
held = [file.path for file in files if file.path.startswith(index)]
print(json.dumps([before, settings(), held, [answer.text for answer in answers]]))
"""


@pytest.fixture(scope="module")
def visit(tmp_path_factory):
    folder = tmp_path_factory.mktemp("host")
    command = [sys.executable, "-c", HOST, folder / "index", write_files(folder / "docs"), FACTS]
    before, after, held, answers = json.loads(subprocess.check_output(command))
    assert answers == ["Carrie Fisher", "4", "Carrie Fisher"]
    return before, after, held


def test_no_setting_and_no_random_state_has_changed(visit):
    assert visit[1] == visit[0]


def test_no_file_of_the_index_is_open_after_close(visit):
    assert visit[2] == []
