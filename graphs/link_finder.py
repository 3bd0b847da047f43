"""Finds the passages that a question, a passage or a name leads to."""

from collections.abc import Iterable, Iterator
from enum import StrEnum
from functools import cache
from typing import NamedTuple

from kb.passage import Line, Mention, Passage
from kb.source import Matches, PassageSource
from kb.text.names import (
    abbreviations,
    identifiers,
    locate,
    name_key,
    phrases,
    plain_title,
    proper_names,
)
from kb.text.words import terms, words

# These limits bound the graph whatever the size of the source, its hubs or its passages.
_FIRST_HITS, _LATER_HITS, _PER_NAME = 30, 8, 4
_LINES, _TITLES, _NAMES, _LINKS = 14, 24, 14, 40
_RARE = 0.55


class Via(StrEnum):
    """Why an edge exists, from the most to the least explicit reason."""

    LINK = "link"  # the document links to it
    TITLE = "title"  # the text names its title or heading
    NAME = "name"  # both use the same proper name
    BACKLINK = "backlink"  # it names this passage's title
    NEIGHBOUR = "neighbour"  # it is next in the same document
    SEARCH = "search"  # it shares words with what is still unexplained


class Link(NamedTuple):
    target: Passage
    via: Via
    clue: Mention | None = None
    rank: int = 0  # among the passages found for the same clue
    rivals: int = 1  # how many passages that clue fits
    strength: float = 1.0  # a search's relative score; 0 for a title inside a longer name


class LinkFinder:
    def __init__(self, source: PassageSource, question: str) -> None:
        self._source, self._question = source, question
        self.rarity = cache(source.rarity)
        self.wanted = {term: self.rarity(term) for term in terms(question)}

    def from_question(self) -> Iterator[Link]:
        hits = list(self._search(self._question, None, _FIRST_HITS))
        if others := _other_forms(self._question, (link.target for link in hits)):
            hits = list(self._search(" ".join([self._question, *others]), None, _FIRST_HITS))
        yield from hits
        yield from self._titles([Line("", 0, 0, self._question)], self._question, any_case=True)

    def from_passage(self, passage: Passage) -> Iterator[Link]:
        about = self._unexplained(passage)
        lines = self._telling_lines(passage)
        for target in passage.links[:_LINKS]:
            yield from _links(self._source.named(target, about, 2), Via.LINK, None)
        yield from self._titles(lines, about)
        names = self._new_names(passage, lines)
        for name in names:
            yield from self._mentions(passage, name, about, _PER_NAME)
        if lines and passage.title:
            naming = self._source.mentioning(plain_title(passage.title), about, _PER_NAME + 2)
            yield from _links(naming, Via.BACKLINK, None)
        yield from (Link(other, Via.NEIGHBOUR) for other in self._source.neighbours(passage))
        yield from self._search(" ".join([about, *(n.text for n in names[:4])]), None, _LATER_HITS)

    def from_name(self, passage: Passage, name: Mention) -> Iterator[Link]:
        """By title or alias, by mention, and by a fresh search, which also finds near spellings."""
        about = self._unexplained(passage)
        yield from _links(self._source.named(name.text, about, _PER_NAME), Via.TITLE, name)
        yield from self._mentions(passage, name, about, 2 * _PER_NAME)
        yield from self._search(f"{name.text} {about}", name, _LATER_HITS)
        yield from self._search(name.text, name, _PER_NAME)

    def share(self, found: frozenset[str] | set[str]) -> float:
        """How much of the question these terms cover, counting rare terms for more."""
        covered = sum(rarity for term, rarity in self.wanted.items() if term in found)
        return covered / (sum(self.wanted.values()) or 1)

    def _mentions(self, passage: Passage, name: Mention, about: str, limit: int) -> Iterator[Link]:
        """Notes, unlike entries, go on to use a surname or an abbreviation that they defined."""
        matches = self._source.mentioning(name.text, about, limit)
        yield from _links(matches, Via.NAME, name)
        if passage.is_entry:
            return
        parts, defining = name.text.split(), matches.passages
        if name.text.isupper() and matches.total > limit:
            defining = self._source.mentioning(name.text, "", _FIRST_HITS).passages
        is_person = len(parts) == 2 and all(part.istitle() for part in parts)
        surnames = [parts[-1]] if is_person and self._is_rare(parts[-1]) else []
        for other in [*_other_forms(name.text, defining), *surnames]:
            links = _links(self._source.mentioning(other, about, limit), Via.NAME, name)
            yield from (link for link in links if link.target not in matches.passages)

    def _is_rare(self, text: str) -> bool:
        return max(map(self.rarity, terms(text)), default=0) >= _RARE

    def _search(self, text: str, clue: Mention | None, limit: int) -> Iterator[Link]:
        hits = self._source.search(text, limit)
        for rank, (passage, score) in enumerate(hits):
            yield Link(passage, Via.SEARCH, clue, rank, len(hits), score / (hits[0].score or 1))

    def _titles(self, lines: list[Line], about: str, any_case: bool = False) -> Iterator[Link]:
        found = [
            (key, at, span) for at in lines for key, span in phrases(at.text, any_case=any_case)
        ]
        known = self._source.known_names({key for key, _, _ in found})
        named = [(key, Mention(line, span)) for key, line, span in found if key in known]
        names = {line: proper_names(line.text) for line in {name.line for _, name in named}}
        first: dict[str, Mention] = {}
        for key, name in named:
            first.setdefault(key, name)
        for key, name in list(first.items())[:_TITLES]:
            around = names[name.line] + [m.span for _, m in named if m.line == name.line]
            whole = not any(span.holds(name.span) and span != name.span for span in around)
            for link in _links(self._source.named(key, about, _PER_NAME), Via.TITLE, name):
                yield link._replace(strength=float(whole))

    def _telling_lines(self, passage: Passage) -> list[Line]:
        """The opening line, then those that have most in common with the question."""
        rest = sorted(passage.lines[1:], key=lambda line: self.share(line.terms), reverse=True)
        return [*passage.lines[:1], *rest][:_LINES]

    def _new_names(self, passage: Passage, lines: list[Line]) -> list[Mention]:
        known = set(words(f"{self._question} {passage.title}"))
        names: dict[str, Mention] = {}
        for line in sorted(lines, key=lambda line: self.share(line.terms), reverse=True):
            codes = [] if passage.is_entry else identifiers(line.text)
            rare = [span for span in codes if self._is_rare(span.of(line.text))]
            for span in proper_names(line.text) + rare:
                if not known.issuperset(words(span.of(line.text))):
                    names.setdefault(name_key(span.of(line.text)), Mention(line, span))
        return list(names.values())[:_NAMES]

    def _unexplained(self, passage: Passage) -> str:
        missing = (word for word in words(self._question) if set(terms(word)) - passage.terms)
        return " ".join(missing) or self._question


def _other_forms(text: str, passages: Iterable[Passage]) -> list[str]:
    """The long form of each abbreviation in the text that the passages define, and the reverse."""
    defined = (pair for p in passages if not p.is_entry for pair in abbreviations(p.text))
    both_ways = (pair for short, long in defined for pair in ((short, long), (long, short)))
    return list(dict.fromkeys(b for a, b in both_ways if locate(a, text) and not locate(b, text)))


def _links(matches: Matches, via: Via, clue: Mention | None) -> Iterator[Link]:
    for rank, passage in enumerate(matches.passages):
        yield Link(passage, via, clue, rank, matches.total)
