"""Text that comes with a question, as a source of its own."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path

from kb.errors import InputError
from kb.passage import Passage, in_order
from kb.passage_store import PassageStore
from kb.readers.files import read_file
from kb.readers.records import read_records, record_passages
from kb.source import Hit

_ALWAYS_OFFERED = 5


class GivenText(PassageStore):
    """The user says that the answer is here, so it is read even if it shares no word."""

    @classmethod
    def of(cls, context: object) -> "GivenText":
        """Takes a text, a file's path, or documents as records or strings."""
        if isinstance(context, str):
            return cls.in_memory(record_passages({"id": "context", "text": context}))
        if isinstance(context, PathLike):
            return cls.in_memory(read_file(Path(context), any_as_text=True))
        documents = [context] if isinstance(context, Mapping) else context
        if not isinstance(documents, list | tuple):
            raise InputError("a context must be a string or a list of documents")
        records = ({"text": d} if isinstance(d, str) else d for d in documents)
        return cls.in_memory(read_records((f"document {n}", r) for n, r in enumerate(records, 1)))

    def passages(self, targets: list[str]) -> list[Passage]:
        """As an index gives them."""
        every = in_order(self.first(max(len(self), 1)))
        groups = [[p for p in every if name in (p.id, p.document, p.source)] for name in targets]
        if not all(groups):
            raise InputError(f"the context has no document id {targets[groups.index([])]!r}")
        return [passage for group in groups for passage in group] or every

    def search(self, text: str, limit: int) -> list[Hit]:
        hits = super().search(text, limit)
        found = {hit.passage for hit in hits}
        rest = [Hit(p, 0.0) for p in self.first(_ALWAYS_OFFERED) if p.lines and p not in found]
        return hits + rest[: max(min(limit, _ALWAYS_OFFERED) - len(hits), 0)]
