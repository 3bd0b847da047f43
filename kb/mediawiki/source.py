"""A `PassageSource` for one question: the pages that it has led to so far, searched in memory."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from math import fsum

from kb.mediawiki.client import Wiki
from kb.mediawiki.replies import Page, Pages
from kb.passage import Passage
from kb.passage_store import PassageStore
from kb.readers.cutting import passages_of
from kb.readers.wikitext import wikitext_blocks
from kb.source import Hit, Matches
from kb.text.names import Span, name_key, phrases, proper_names
from kb.text.words import STOP_WORDS, terms, words

_HITS, _ENOUGH_PAGES, _NAMES_SEARCHED = 6, 3, 2
_SECTIONS = 3  # besides the introduction; parsing whole pages would take seconds
_PER_SECTION = 1000  # positions, so that a passage's id does not depend on the question
_HEADING = re.compile(r"^(?===[^\n]*==[ \t]*$)", re.MULTILINE)


class WikiPages:
    def __init__(self, wiki: Wiki, question: str) -> None:
        self._wiki, self._question = wiki, question
        self._asked: set[str] = set()  # the keys of titles that need no further request
        self._loaded: set[str] = set()

    def search(self, text: str, limit: int) -> list[Hit]:
        return self._store.search(text, limit)

    def similar(self, text: str, limit: int) -> list[Hit]:
        return []

    def first(self, limit: int) -> list[Passage]:
        return self._store.first(limit)

    def known_names(self, keys: Iterable[str]) -> set[str]:
        return self._store.known_names(keys)

    def named(self, names: Sequence[str], about: str, limit: int) -> list[Matches]:
        """This is how a hyperlink is followed."""
        known = self._store.known_names(map(name_key, names)) | self._asked
        if new := [name for name in names if name_key(name) not in known]:
            self._asked.update(map(name_key, new))
            self._add(self._store, self._wiki.titled(new))
        return self._store.named(names, about, limit)

    def mentioning(self, names: Sequence[str], about: str, limit: int) -> list[Matches]:
        return self._store.mentioning(names, about, limit)

    def neighbours(self, passage: Passage, reach: int = 1) -> list[Passage]:
        return self._store.neighbours(passage, reach)

    def rarities(self, terms: Sequence[str]) -> list[float]:
        return self._store.rarities(terms)

    @cached_property
    def _store(self) -> PassageStore:
        """A wiki's search wants every word, so a name that is no title is also tried on its own."""
        store, question = PassageStore.create(), self._question
        self._add(store, self._wiki.titled(_possible_titles(question)))
        content = " ".join(word for word in words(question) if word not in STOP_WORDS)
        names = sorted(
            (span.of(question) for span in proper_names(question)), key=len, reverse=True
        )
        self._add(store, self._wiki.search(content, _HITS))
        for name in names[:_NAMES_SEARCHED]:
            if len(self._loaded) < _ENOUGH_PAGES and not store.known_names([name_key(name)]):
                self._add(store, self._wiki.search(name, _HITS))
        return store

    def _add(self, store: PassageStore, pages: Pages) -> None:
        found = [Passage(a, a, (), a, redirect=b) for a, b in pages.redirects.items()]
        for page in pages.articles():
            if page.title not in self._loaded:
                self._loaded.add(page.title)
                found += _passages(page, set(terms(self._question)))
        store.add(found)


def _possible_titles(question: str) -> list[str]:
    """Names, and runs of words that begin and end with one. In lower case, any short run."""
    has_names = not question[1:].islower()

    def may_be_title(span: Span) -> bool:
        first, *_, last = [*span.of(question).split()] * 2
        if last.lower() in STOP_WORDS:
            return False
        if has_names:
            return span.start > 0 and not last.islower()
        return first.lower() not in STOP_WORDS and span.of(question).count(" ") < 3

    spans = [span for _, span in phrases(question, any_case=not has_names) if may_be_title(span)]
    names = proper_names(question)
    whole = [s for s in spans if not any(name.meets(s) and not s.holds(name) for name in names)]
    found = [span.of(question) for span in names + whole]
    return list(dict.fromkeys(found if has_names else map(str.title, found)))


def _passages(page: Page, wanted: set[str]) -> Iterator[Passage]:
    """The introduction, and the sections that have most of the question's rarer words."""
    sections = _HEADING.split(page.wikitext)
    shared = [wanted.intersection(terms(section)) for section in sections]
    holders = Counter(term for found in shared for term in found)
    # An exact sum, since the order of a set differs from run to run and would break ties.
    worth = [fsum(1 / holders[term] for term in found) for found in shared]
    best = sorted(range(1, len(sections)), key=worth.__getitem__, reverse=True)[:_SECTIONS]
    document = Passage(page.title, page.url, (), page.title, revision=page.revision)
    for number in sorted([0, *best]):
        source = "".join(_parent_headings(sections, number)) + sections[number]
        for passage in passages_of(document, wikitext_blocks(source)):
            position = number * _PER_SECTION + passage.position
            yield replace(passage, id=f"{page.title}#{position + 1}", position=position)


def _parent_headings(sections: Sequence[str], number: int) -> list[str]:
    levels = [len(section) - len(section.lstrip("=")) for section in sections[: number + 1]]
    parents = (n for n in range(1, number) if levels[n] < min(levels[n + 1 :]))
    return [sections[n].partition("\n")[0] + "\n" for n in parents]
