"""Works out, from a caller's options, which passages and which facts a question is put to."""

import logging
import os
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from engine.demo import demo_index
from kb.errors import InputError
from kb.http import checked_url
from kb.index.local import Generation, LocalIndex
from kb.rdf.backend import RdflibBackend
from kb.rdf.knowledge_base import Facts, KnowledgeBase
from kb.rdf.name_index import NameIndex
from kb.rdf.names import gather_names
from kb.rdf.wikibase import Wikibase, detect_vocabulary
from kb.source import PassageSource

if TYPE_CHECKING:
    import rdflib

_log = logging.getLogger("hopgraph")


class Opened(NamedTuple):
    passages: PassageSource | None
    facts: KnowledgeBase | None


class Sources:
    """A graph or an endpoint takes the place of an index's own triples."""

    def __init__(
        self,
        index: str | os.PathLike[str] | None = None,
        *,
        endpoint: str | None = None,
        wikidata: bool = False,
        graph: "rdflib.Graph | None" = None,
    ) -> None:
        if graph is not None and (endpoint or wikidata):
            raise InputError("give a graph or an endpoint, not both")
        self._endpoint, self._wikidata = endpoint and checked_url(endpoint), wikidata
        self._graph, self._is_default = graph, not index
        self._has_outside = bool(endpoint) or wikidata or graph is not None
        self._named = index or (None if self._has_outside else os.environ.get("HOPGRAPH_INDEX"))
        self._outside: tuple[object, KnowledgeBase] | None = None

    @cached_property
    def index(self) -> LocalIndex:
        if not self._named:
            _log.warning("No index given, so using the bundled demo.")
            return demo_index()
        if self._is_default:
            _log.warning("Using the index at %s, from $HOPGRAPH_INDEX.", self._named)
        return LocalIndex(Path(self._named))

    def writable(self) -> LocalIndex:
        if not self._named:
            raise InputError(
                "name an index to change, or set $HOPGRAPH_INDEX; the demo is read-only"
            )
        return self.index

    def open(self) -> Opened:
        """As they are now. An index with nothing in it counts as one with no passages."""
        if self._has_outside and not self._named:
            return Opened(None, self._outside_facts(self._endpoint, None))
        stores = self.index.current()
        facts = stores.facts
        if self._has_outside:
            facts = self._outside_facts(self._endpoint, stores)
        elif not facts and len(stores.endpoint_names) == 1:
            facts = self._outside_facts(next(iter(stores.endpoint_names)), stores)
        return Opened(stores.passages if len(stores.passages) or not facts else None, facts)

    def facts(self) -> KnowledgeBase:
        if facts := self.open().facts:
            return facts
        raise InputError(
            "there are no facts to ask: add an RDF file to the index, or give an endpoint"
        )

    def close(self) -> None:
        if "index" in vars(self):
            self.index.close()

    def _outside_facts(self, url: str | None, stores: Generation | None) -> KnowledgeBase:
        names = stores.endpoint_names.get(url) if stores and url else None
        if not self._outside or self._outside[0] != (url, names):
            self._outside = (url, names), self._connect(url, names)
        return self._outside[1]

    def _connect(self, url: str | None, names: NameIndex | None) -> KnowledgeBase:
        if self._graph is not None:
            own = RdflibBackend(self._graph)
            vocabulary = detect_vocabulary(own)
            return KnowledgeBase(own, vocabulary, NameIndex.build(gather_names(own, vocabulary)))
        from kb.rdf import remote_names
        from kb.rdf.endpoint import Endpoint

        backend = Endpoint(url or remote_names.WIKIDATA_ENDPOINT)
        facts = Facts(backend, Wikibase() if self._wikidata else detect_vocabulary(backend))
        if self._wikidata and not names:
            api = os.environ.get("HOPGRAPH_WIKIDATA_API", remote_names.WIKIDATA_API)
            return KnowledgeBase(
                backend, facts.vocabulary, remote_names.WikibaseSearch(facts, checked_url(api))
            )
        return KnowledgeBase(backend, facts.vocabulary, names or remote_names.ExactLabels(facts))
