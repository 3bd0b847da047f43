"""The file that names an index's sources and stores. Replacing it publishes a generation."""

import json
import os
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from kb.errors import StoreError

FORMAT = 2  # 1 had no `reader`, vectors or checksums, and kept only the nearest heading
MANIFEST, SPARE = "hopgraph.json", "hopgraph.spare.json"
ARCHIVES, STORES = "archives", "stores"
GIVEN_DIRECTLY = ""  # the source of records that came from no file


@dataclass
class Source:
    """An added file, graph or endpoint, or all the documents that were given directly."""

    archive: str
    counts: dict[str, int]
    fingerprint: str = ""  # of the file's bytes; empty when the index no longer mirrors a file
    reader: int = 0  # the version of the readers that read it
    given: str = field(default="", compare=False)  # its path through any links, from the index


@dataclass
class Store:
    """One generation of a searchable store, which can always be rebuilt from the archives."""

    folder: str
    schema: int
    size: int = 0  # of a store of triples, tables or vectors, which the sources' counts do not give


@dataclass
class Manifest:
    generation: int = 0
    stores: dict[str, Store] = field(default_factory=dict)
    sources: dict[str, Source] = field(default_factory=dict)
    format: int = FORMAT
    analyser: str = ""  # the fingerprint of what made the stores' stems
    checksums: dict[str, dict[str, int]] = field(default_factory=dict)  # of what it names, by file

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

    def without_stores(self, names: Collection[str]) -> "Manifest":
        return replace(self, stores={n: own for n, own in self.stores.items() if n not in names})

    def named(self) -> list[str]:
        """Its stores' folders and its archives."""
        folders = [store.folder for store in self.stores.values()]
        return folders + [source.archive for source in self.sources.values()]

    def folder_for(self, store: str) -> str:
        return f"{STORES}/{store}-{self.generation}"

    @classmethod
    def read(cls, path: Path) -> "Manifest | None":
        """None where the file is missing or damaged."""
        try:
            return cls._parse(path.parent, json.loads(path.read_bytes()))
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError as error:
            raise StoreError(f"cannot read {path}: {error.strerror}") from error
        except (ValueError, KeyError, TypeError, AttributeError):
            return None

    @classmethod
    def _parse(cls, root: Path, stated: dict[str, Any]) -> "Manifest":
        if stated["format"] > FORMAT:
            raise StoreError(
                f"the index at {root} has the newer format {stated['format']}, "
                f"and this hopgraph reads up to {FORMAT}; upgrade hopgraph"
            )
        return cls(
            generation=stated["generation"],
            stores={
                name: Store(store["folder"], store["schema"], store.get("size", 0))
                for name, store in stated["stores"].items()
            },
            sources={name: Source(**source) for name, source in stated["sources"].items()},
            format=stated["format"],
            analyser=stated.get("analyser", ""),
            checksums=stated.get("checksums", {}),
        )

    def encoded(self) -> bytes:
        return json.dumps(self, default=vars).encode()

    def publish(self, root: Path) -> None:
        """The spare comes first, so that it never lacks anything that was published."""
        content = self.encoded()
        for name in (SPARE, MANIFEST):
            replace_file(root / name, content)


def replace_file(path: Path, content: bytes) -> None:
    """A reader sees the old content or the new, even after a crash."""
    draft = path.with_name(f"{path.name}.draft")
    with draft.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)
