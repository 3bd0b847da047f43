"""Works out, from a caller's options, which passages and which facts a question is put to."""

from __future__ import annotations

import logging
import os
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from engine.demo import demo_index
from kb.errors import InputError
from kb.index.local import LocalIndex
from kb.urls import checked_url

if TYPE_CHECKING:  # each backend is imported when it is used, so that `--help` is quick
    import rdflib

    from kb.corrections import Correction
    from kb.index.index import Generation, Index
    from kb.mediawiki.client import Wiki
    from kb.rdf.knowledge_base import KnowledgeBase
    from kb.source import PassageSource
    from kb.tables.source import Tables
    from kb.vectors import Embed

_log = logging.getLogger("hopgraph")


class Opened(NamedTuple):
    passages: PassageSource | None
    facts: KnowledgeBase | None
    tables: tuple[Tables, ...] = ()  # of files, and the classes of the facts


class Sources:
    """A wiki adds to an index's passages. A graph or an endpoint takes the place of its triples."""

    def __init__(
        self,
        index: str | os.PathLike[str] | None = None,
        *,
        endpoint: str | None = None,
        wikidata: bool = False,
        graph: rdflib.Graph | None = None,
        wikipedia: bool = False,
        wiki_api: str | None = None,
        embed: Embed | None = None,
    ) -> None:
        if graph is not None and (endpoint or wikidata):
            raise InputError("give a graph or an endpoint, not both")
        self._endpoint, self._wikidata = endpoint and checked_url(endpoint), wikidata
        self._graph, self._is_default, self._embed = graph, not index, embed
        self._wiki = _wiki(wiki_api) if wikipedia or wiki_api else None
        self._has_outside_facts = bool(endpoint) or wikidata or graph is not None
        is_outside = self._has_outside_facts or self._wiki is not None
        self._named = index or (None if is_outside else os.environ.get("HOPGRAPH_INDEX"))
        self.is_demo = not self._named and not is_outside
        self.has_users_graph = graph is not None
        self._connected: dict[str | None, KnowledgeBase] = {}
        self._described: Tables | None = None

    @cached_property
    def index(self) -> Index:
        if not self._named:
            _log.warning("No index given, so using the bundled demo.")
            return demo_index()
        index: Index
        if isinstance(self._named, str) and "://" in self._named:
            index = _opensearch(self._named, self._embed)
        else:
            index = LocalIndex(Path(self._named), self._embed)
        if self._is_default:
            _log.warning("Using the index at %s, from $HOPGRAPH_INDEX.", self._named)
        return index

    def correction(self, question: str) -> Correction | None:
        return self.index.corrections.get(question) if self._named else None

    def writable(self) -> Index:
        if not self._named:
            raise InputError("name an index to change, or set $HOPGRAPH_INDEX")
        return self.index

    def open(self, question: str) -> Opened:
        """As they are now. An index with nothing in it counts as one with no passages."""
        from kb.combined import Combined

        stores = self.index.current() if self._named or self.is_demo else None
        facts = self._facts(stores)
        texts = [stores.passages] if stores and (stores.size or not (facts or self._wiki)) else []
        if self._wiki:
            from kb.mediawiki.source import WikiPages

            texts.append(WikiPages(self._wiki, question))
        passages = Combined(*texts) if len(texts) > 1 else next(iter(texts), None)
        tables = (stores and stores.tables, facts and self._classes(stores, facts))
        return Opened(
            passages, facts, tuple(own for own in tables if own and own.catalogue.columns)
        )

    def facts(self) -> KnowledgeBase:
        if facts := self.open("").facts:
            return facts
        raise InputError("there are no facts to ask: add an RDF file, or give an endpoint")

    def without_text(self) -> Opened:
        _, facts, tables = self.open("")
        return Opened(None, facts if tables else self.facts(), tables)

    def check(self) -> None:
        if "index" in vars(self):
            self.index.check()

    def close(self) -> None:
        if "index" in vars(self):
            self.index.close()

    def _facts(self, stores: Generation | None) -> KnowledgeBase | None:
        indexed = stores.endpoint_names if stores else {}
        if self._has_outside_facts:
            url = self._endpoint
        elif stores and not stores.facts and len(indexed) == 1:
            [url] = indexed
        else:
            return stores.facts if stores else None
        if url not in self._connected:
            self._connected[url] = self._connect(url)
        kb = self._connected[url]
        return kb.with_names(indexed[url]) if url in indexed else kb

    def _classes(self, stores: Generation | None, facts: KnowledgeBase) -> Tables | None:
        """An endpoint is read through only if it was added, as it then was for its names."""
        from kb.tables.source import Tables

        if stores and facts is stores.facts:
            return stores.classes
        indexed = stores.endpoint_names.values() if stores else ()
        if self._described is None and (self._graph is not None or facts.lookup in indexed):
            self._described = Tables.of_graph(facts)
        return self._described

    def _connect(self, url: str | None) -> KnowledgeBase:
        from kb.rdf import remote_names
        from kb.rdf.backend import RdflibBackend
        from kb.rdf.endpoint import Endpoint
        from kb.rdf.knowledge_base import Facts, KnowledgeBase
        from kb.rdf.wikibase import Wikibase, detect_vocabulary

        if self._graph is not None:
            return KnowledgeBase.indexing(RdflibBackend(self._graph))
        backend = Endpoint(url or remote_names.WIKIDATA_ENDPOINT)
        facts = Facts(backend, Wikibase() if self._wikidata else detect_vocabulary(backend))
        if not self._wikidata:
            return KnowledgeBase(backend, facts.vocabulary, remote_names.ExactLabels(facts))
        api = checked_url(os.environ.get("HOPGRAPH_WIKIDATA_API", remote_names.WIKIDATA_API))
        return KnowledgeBase(backend, facts.vocabulary, remote_names.WikibaseSearch(facts, api))


def _wiki(api: str | None) -> Wiki:
    from kb.mediawiki.client import WIKIPEDIA_API, Wiki

    return Wiki(api or WIKIPEDIA_API)


def _opensearch(url: str, embed: Embed | None) -> Index:
    try:
        from kb.opensearch.index import OpenSearchIndex
    except ModuleNotFoundError as error:
        raise InputError('an index at a URL needs: pip install "hopgraph[opensearch]"') from error
    return OpenSearchIndex(url, embed)
