"""The passages and facts that are used when no source is given."""

import atexit
import shutil
from functools import cache
from pathlib import Path
from tempfile import mkdtemp

from kb.index.changes import Additions
from kb.index.local import LocalIndex

PASSAGES = Path(__file__).with_name("passages.jsonl")
FACTS = Path(__file__).with_name("facts.ttl")
EXAMPLES = (
    "Who directed the 2003 film shot at the Quality Cafe?",
    "Which is taller, the Eiffel Tower or the Empire State Building?",
    "Who was the prime minister of Spain in 2011?",
    "Where was the director of American Graffiti born?",
)


@cache
def demo_index() -> LocalIndex:
    """An ordinary index. Building it takes milliseconds, so it lasts only for the process."""
    folder = mkdtemp(prefix="hopgraph-demo-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    index = LocalIndex(Path(folder))
    index.add(Additions([PASSAGES, FACTS]))
    return index
