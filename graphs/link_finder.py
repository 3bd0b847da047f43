"""Finds the passages that a question, a passage or a name leads to."""

from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from typing import NamedTuple

from kb.passage import Line, Mention, Passage
from kb.source import Matches, PassageSource
from kb.text.cells import keys
from kb.text.names import (
    abbreviations,
    identifiers,
    likeness,
    locate,
    name_key,
    phrases,
    plain_title,
    proper_names,
)
from kb.text.words import terms, words

# These limits bound the graph whatever the size of the source, its hubs or its passages.
_FIRST_HITS, _LATER_HITS, _PER_NAME = 30, 8, 4
_FIRST_SIMILAR, _LATER_SIMILAR = 20, 5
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
    MEANING = "meaning"  # its vector is near that of what is still unexplained


class Link(NamedTuple):
    target: Passage
    via: Via
    clue: Mention | None = None
    rank: int = 0  # among the passages found for the same clue
    rivals: int = 1  # how many passages that clue fits
    strength: float = 1.0  # a relative score or a cosine; 0 for a title inside a longer name


class LinkFinder:
    def __init__(self, source: PassageSource, question: str) -> None:
        self._source, self._question = source, question
        self._rarities: dict[str, float] = {}
        self.learn_rarities(terms(question))
        self.wanted = dict(self._rarities)
        # A capital at the start of a question is no sign of a name.
        named = (span.of(question) for span in proper_names(question) if span.start)
        self.names = [name for name in map(frozenset, map(terms, named)) if name]

    def rarity(self, term: str) -> float:
        if term not in self._rarities:
            self.learn_rarities([term])
        return self._rarities[term]

    def learn_rarities(self, wanted: list[str]) -> None:
        """Asks the source for many at once."""
        new = [term for term in wanted if term not in self._rarities]
        self._rarities.update(zip(new, self._source.rarities(new), strict=True))

    def from_question(self) -> list[Link]:
        hits = list(self._search(self._question, None, _FIRST_HITS))
        if others := _other_forms(self._question, (link.target for link in hits)):
            hits = list(self._search(" ".join([self._question, *others]), None, _FIRST_HITS))
        asked = [Line("", 0, 0, self._question)]
        titles = self._titles(asked, self._question, any_case=True)
        return self._gathered(hits, titles, self._similar(self._question, _FIRST_SIMILAR))

    def from_passage(self, passage: Passage) -> list[Link]:
        about, lines = self._unexplained(passage), self._telling_lines(passage)
        names = self._new_names(passage, lines)
        title = [plain_title(passage.title)] if lines and passage.title else []
        return self._gathered(
            self._hyperlinks(passage.links[:_LINKS], lines, about),
            self._titles(lines, about),
            self._mentions(names, about, _PER_NAME),
            *(
                _links(m, Via.BACKLINK)
                for m in self._source.mentioning(title, about, _PER_NAME + 2)
            ),
            (Link(other, Via.NEIGHBOUR) for other in self._source.neighbours(passage)),
            self._search(" ".join([about, *(n.text for n in names[:4])]), None, _LATER_HITS),
            self._similar(f"{about} {self._news(lines)}", _LATER_SIMILAR),
        )

    def from_name(self, passage: Passage, name: Mention) -> list[Link]:
        """By title or alias, by mention, and by a fresh search, which also finds near spellings."""
        about = self._unexplained(passage)
        return self._gathered(
            _links(self._source.named([name.text], about, _PER_NAME)[0], Via.TITLE, name),
            self._mentions([name], about, 2 * _PER_NAME),
            self._search(f"{name.text} {about}", name, _LATER_HITS),
            self._search(name.text, name, _PER_NAME),
        )

    def share(self, found: frozenset[str] | set[str]) -> float:
        """How much of the question these terms cover, counting rare terms for more."""
        covered = sum(rarity for term, rarity in self.wanted.items() if term in found)
        return covered / (sum(self.wanted.values()) or 1)

    def _gathered(self, *groups: Iterable[Link]) -> list[Link]:
        """Also asks, all at once, for the rarities that scoring these links will need."""
        links = [link for group in groups for link in group]
        texts = [link.target.caption for link in links] + [x.clue.text for x in links if x.clue]
        self.learn_rarities(terms(" ".join(dict.fromkeys(texts))))
        return links

    def _hyperlinks(self, targets: Sequence[str], lines: list[Line], about: str) -> Iterator[Link]:
        """A link's clue is the name in the text that is most like its target."""
        names = [
            Mention(line, span) for line in lines if targets for span in proper_names(line.text)
        ]
        for target, matches in zip(targets, self._source.named(targets, about, 2), strict=True):
            fits = {name: likeness(name.text, plain_title(target)) for name in names}
            best = max(fits, key=fits.__getitem__, default=None)
            yield from _links(matches, Via.LINK, best if best and fits[best] >= 0.5 else None)

    def _mentions(self, names: list[Mention], about: str, limit: int) -> Iterator[Link]:
        """A text goes on to use a surname, or an abbreviation that it has defined."""
        found = self._source.mentioning([name.text for name in names], about, limit)
        for name, matches in zip(names, found, strict=True):
            yield from _links(matches, Via.NAME, name)
            others = self._short_forms(name.text, matches, limit)
            for more in self._source.mentioning(others, about, limit):
                yield from (
                    x for x in _links(more, Via.NAME, name) if x.target not in matches.passages
                )

    def _short_forms(self, name: str, matches: Matches, limit: int) -> list[str]:
        if name.isupper() and matches.total > limit:
            [matches] = self._source.mentioning([name], "", _FIRST_HITS)
        parts = name.split()
        is_person = len(parts) == 2 and all(part.istitle() for part in parts)
        surnames = [parts[-1]] if is_person and self._is_rare(parts[-1]) else []
        return [*_other_forms(name, matches.passages), *surnames]

    def _is_rare(self, text: str) -> bool:
        return max(map(self.rarity, terms(text)), default=0) >= _RARE

    def _search(self, text: str, clue: Mention | None, limit: int) -> Iterator[Link]:
        hits = self._source.search(text, limit)
        for rank, (passage, score) in enumerate(hits):
            yield Link(passage, Via.SEARCH, clue, rank, len(hits), score / (hits[0].score or 1))

    def _similar(self, text: str, limit: int) -> Iterator[Link]:
        hits = self._source.similar(text, limit)
        for rank, (passage, cosine) in enumerate(hits):
            yield Link(passage, Via.MEANING, None, rank, len(hits), cosine)

    def _news(self, lines: list[Line]) -> str:
        """What the line that is most like the question adds to it."""
        best = max(lines, key=lambda line: self.share(line.terms), default=None)
        said = words(best.text) if best else []
        return " ".join(word for word in said if set(terms(word)) - self.wanted.keys())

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
        kept = list(first)[:_TITLES]
        for key, matches in zip(kept, self._source.named(kept, about, _PER_NAME), strict=True):
            name = first[key]
            around = names[name.line] + [m.span for _, m in named if m.line == name.line]
            whole = not any(span.holds(name.span) and span != name.span for span in around)
            for link in _links(matches, Via.TITLE, name):
                yield link._replace(strength=float(whole))

    def _telling_lines(self, passage: Passage) -> list[Line]:
        """The opening line, then those that have most in common with the question."""
        rest = sorted(passage.lines[1:], key=lambda line: self.share(line.terms), reverse=True)
        return [*passage.lines[:1], *rest][:_LINES]

    def _new_names(self, passage: Passage, lines: list[Line]) -> list[Mention]:
        known = set(words(f"{self._question} {passage.title}"))
        names: dict[str, Mention] = {}
        for line in sorted(lines, key=lambda line: self.share(line.terms), reverse=True):
            rare = [span for span in identifiers(line.text) if self._is_rare(span.of(line.text))]
            joins = [] if passage.row is None else keys(line.text)
            for span in proper_names(line.text) + rare + joins:
                if not known.issuperset(words(span.of(line.text))):
                    names.setdefault(name_key(span.of(line.text)), Mention(line, span))
        return list(names.values())[:_NAMES]

    def _unexplained(self, passage: Passage) -> str:
        missing = (word for word in words(self._question) if set(terms(word)) - passage.terms)
        return " ".join(missing) or self._question


def _other_forms(text: str, passages: Iterable[Passage]) -> list[str]:
    """The long form of each abbreviation in the text that the passages define, and the reverse."""
    defined = (pair for p in passages for pair in abbreviations(p.text))
    both_ways = (pair for short, long in defined for pair in ((short, long), (long, short)))
    return list(dict.fromkeys(b for a, b in both_ways if locate(a, text) and not locate(b, text)))


def _links(matches: Matches, via: Via, clue: Mention | None = None) -> Iterator[Link]:
    for rank, passage in enumerate(matches.passages):
        yield Link(passage, via, clue, rank, matches.total)
