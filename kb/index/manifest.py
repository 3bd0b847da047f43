"""The file that names an index's sources and stores. Replacing it publishes a generation."""

import json
import os
from collections import defaultdict
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from kb.errors import StoreError

FORMAT = 2  # 1 had no `reader` and no vectors, and kept only a passage's nearest heading
MANIFEST = "hopgraph.json"
STORES = "stores"


@dataclass
class Source:
    """An added file, graph or endpoint, or all the documents that were given directly."""

    archive: str
    counts: dict[str, int]
    fingerprint: str = ""  # of the file's bytes; empty when the index no longer mirrors a file
    reader: int = 0  # the version of the readers that read it


@dataclass
class Store:
    """One generation of a searchable store, which can always be rebuilt from the archives."""

    folder: str
    schema: int
    dropped: int = 0  # entries that are deleted but still weigh on the store's statistics
    size: int = 0  # of a store of triples, tables or vectors, which the sources' counts do not give


@dataclass
class Manifest:
    generation: int = 0
    stores: dict[str, Store] = field(default_factory=dict)
    sources: dict[str, Source] = field(default_factory=dict)
    format: int = FORMAT

    def count(self, what: str) -> int:
        return sum(source.counts.get(what, 0) for source in self.sources.values())

    def summary(self) -> dict[str, int]:
        sizes = defaultdict(int, {name: store.size for name, store in self.stores.items()})
        return {
            "documents": self.count("documents"),
            "passages": self.count("passages"),
            "vectors": sizes["vectors"],
            "triples": sizes["triples"],
            "tables": sizes["tables"],
            "endpoint_names": self.count("names"),
            "files": sum(Path(name).is_absolute() for name in self.sources),
        }

    def fingerprints(self) -> dict[str, str]:
        return {name: source.fingerprint for name, source in self.sources.items()}

    def holding(self, what: str) -> dict[str, Source]:
        return {name: source for name, source in self.sources.items() if what in source.counts}

    def changes_since(self, old: "Manifest", what: str) -> tuple[list[str], list[str]]:
        """The sources whose old content must go, and those whose new content must come."""
        before, after = old.holding(what), self.holding(what)
        outdated = [name for name in before if before[name] != after.get(name)]
        return outdated, [name for name in after if after[name] != before.get(name)]

    def usable(self, root: Path, name: str, schema: int) -> Store | None:
        """The store, if it is there and has the schema that this release searches."""
        store = self.stores.get(name)
        return (
            store if store and store.schema == schema and (root / store.folder).is_dir() else None
        )

    def folder_for(self, store: str) -> str:
        return f"{STORES}/{store}-{self.generation}"

    @classmethod
    def read(cls, root: Path) -> "Manifest":
        try:
            return cls._parse(root, json.loads((root / MANIFEST).read_bytes()))
        except (FileNotFoundError, NotADirectoryError) as error:
            if root.exists():
                raise StoreError(f"{root} is not a hopgraph index: no {MANIFEST} in it") from error
            raise StoreError(f"there is no index at {root}; `hopgraph add` makes one") from error
        except OSError as error:
            raise StoreError(f"cannot read the index at {root}: {error.strerror}") from error
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise StoreError(f"{root / MANIFEST} is damaged, or is not hopgraph's") from error

    @classmethod
    def _parse(cls, root: Path, stated: dict[str, Any]) -> "Manifest":
        if stated["format"] > FORMAT:
            raise StoreError(
                f"the index at {root} has the newer format {stated['format']}, "
                f"and this hopgraph reads up to {FORMAT}; upgrade hopgraph"
            )
        return cls(
            generation=stated["generation"],
            stores={name: Store(**store) for name, store in stated["stores"].items()},
            sources={name: Source(**source) for name, source in stated["sources"].items()},
            format=stated["format"],
        )

    def publish(self, root: Path) -> None:
        replace_json(root / MANIFEST, asdict(self))


def replace_json(path: Path, content: object) -> None:
    """A reader sees the old content or the new, even after a crash."""
    draft = path.with_name(f"{path.name}.draft")
    with draft.open("w", encoding="utf-8") as file:
        json.dump(content, file, indent=1)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)
