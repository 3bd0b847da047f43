"""Where things are kept that can be made or fetched again."""

import os
from pathlib import Path

from platformdirs import user_cache_path


def cache_folder(name: str) -> Path:
    return Path(os.environ.get("HOPGRAPH_CACHE") or user_cache_path("hopgraph"), name)
