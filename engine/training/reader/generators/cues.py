"""Finds stated relations in real paragraphs, by the words that come before a name."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from kb.text.names import plain_title, proper_names

PERSON, PLACE, GROUP, WORK = "person", "place", "group", "work"


class Cue(NamedTuple):
    before: str  # a pattern for the text up to the name
    subject: str  # the kind of thing that the paragraph is about
    kind: str  # and the kind that the name is
    phrases: str  # they describe the name by the subject
    inverses: str = ""  # they ask for the subject by the name


_WHO = r"(?:the )?(?:[A-Z][a-z]+ )?(?:[a-z-]+ ){0,3}"
_SITES = "village|town|community|municipality|school|station|mountain|lake|airport|park|church"
_CUES = [
    Cue(
        rf"\b(?:album|song|single)\b[^.]* by {_WHO}",
        WORK,
        PERSON,
        "the performer of {}|the artist who recorded {}|the singer of {}",
        "What did {} record?|Which record is by {}?",
    ),
    Cue(
        rf"\b(?:novel|book|play|poem|story)\b[^.]* by {_WHO}",
        WORK,
        PERSON,
        "the author of {}|the writer of {}|the person who wrote {}",
        "What is a notable work of {}?|What else was written by {}?",
    ),
    Cue("directed by ", WORK, PERSON, "the director of {}", "Which film did {} direct?"),
    Cue("(?:starring|stars) ", WORK, PERSON, "the star of {}|a cast member of {}"),
    Cue("produced by ", WORK, PERSON, "the producer of {}|the person who produced {}"),
    Cue("(?:created|designed) by ", WORK, PERSON, "the creator of {}|the person behind {}"),
    Cue(
        "founded (?:in \\d+ )?by ",
        GROUP,
        PERSON,
        "the founder of {}|the person who started {}",
        "What was founded by {}?|Which organization did {} set up?",
    ),
    Cue("named (?:after|for) ", PLACE, PERSON, "the person {} is named after|the namesake of {}"),
    Cue(
        "(?:married|married to|wife of|husband of) ",
        PERSON,
        PERSON,
        "the spouse of {}|the person who married {}",
        "Who is the spouse of {}?|Who was {} married to?",
    ),
    Cue(
        "(?:son|daughter) of ",
        PERSON,
        PERSON,
        "the parent of {}",
        "Who is the child of {}?|Who is a child of {}?",
    ),
    Cue(
        "(?:brother|sister) of ",
        PERSON,
        PERSON,
        "the sibling of {}",
        "Who is the sibling of {}?",
    ),
    Cue(
        "[Bb]orn in ",
        PERSON,
        PLACE,
        "the birthplace of {}|the place where {} was born|the city where {} was born",
    ),
    Cue("died in ", PERSON, PLACE, "the place where {} died|the city where {} died"),
    Cue(
        rf" is an? [a-z -]*(?:{_SITES})\b[a-z -]* in ",
        PLACE,
        PLACE,
        "the region where {} is located|the area that contains {}|the district that {} is in",
    ),
    Cue("capital of ", PLACE, PLACE, "the land whose capital is {}", "What is the capital of {}?"),
    Cue(
        "(?:borders|bordered by|bordering|border with) ",
        PLACE,
        PLACE,
        "the neighbour of {}",
        "What shares a border with {}?|Which place is next to {}?",
    ),
    Cue(
        "(?:based|headquartered) in ",
        GROUP,
        PLACE,
        "the city where {} is based|the place where {} has its headquarters",
    ),
    Cue("tributary of the ", PLACE, PLACE, "the river that {} flows into"),
    Cue(
        "(?:graduated from|studied at|educated at|attended) (?:the )?",
        PERSON,
        GROUP,
        "the school where {} studied|the institution that {} attended|the alma mater of {}",
    ),
    Cue("(?:plays|played) for (?:the )?", PERSON, GROUP, "the team that {} played for"),
    Cue("member of the ", PERSON, GROUP, "the organization that {} belongs to"),
    Cue(
        "(?:published|released|distributed) by ",
        WORK,
        GROUP,
        "the publisher of {}|the company that released {}",
    ),
    Cue(
        "(?:developed|manufactured|built|made) by ",
        WORK,
        GROUP,
        "the maker of {}|the company that developed {}",
    ),
    Cue(
        "(?:owned|operated) by (?:the )?",
        GROUP,
        GROUP,
        "the owner of {}|the company that runs {}",
        "What is owned by {}?|What does {} operate?",
    ),
]


class Page(NamedTuple):
    title: str
    sentences: tuple[str, ...]


class Stated(NamedTuple):
    page: Page
    cue: Cue
    name: str

    @property
    def subject(self) -> str:
        return plain_title(self.page.title)


def stated(page: Page) -> Iterator[Stated]:
    """Only the opening sentences are sure to be about the page's subject."""
    for sentence in page.sentences[:2]:
        for span in proper_names(sentence[:400]):
            name, before = span.of(sentence), sentence[: span.start]
            if name in page.title or sentence[span.end : span.end + 1] in "'\u2019-":
                continue
            for cue in _CUES:
                fits = cue.kind != PERSON or " " in name
                if fits and re.search(f"{cue.before}$", before[-120:]):
                    yield Stated(page, cue, name)
