"""Notices a comparison that has gone through a bridge on one side only."""

from engine.text.excerpts import Excerpt
from engine.text.reading import Hop, Reading
from kb.passage import Mention
from kb.text.names import likeness, plain_title, proper_names
from kb.text.words import terms

_SAME_NAME = 0.6
_CUE_WORDS = 4


def missing_bridge(reading: Reading) -> Hop | None:
    """If one value is a director's and the other a film's: whom that film is "directed by"."""
    values = reading.candidates[0].places if reading.candidates else []
    shown = {part.passage.key: part for part in reading.excerpts}
    holders = [shown[value.line.passage] for value in values]
    if len(holders) != 2 or len(shown) < 3:
        return None
    for far, near in (holders, holders[::-1]):
        hops = [hop for hop in reading.hops if _leads_to(hop.name, far)]
        for hop in (hop for hop in hops if hop.name.line.passage != near.passage.key):
            name = _counterpart(hop.name, near)
            if name and not any(_leads_to(name, part) for part in reading.excerpts):
                is_level = any(_leads_to(other.name, near) for other in reading.hops)
                return None if is_level else Hop(name, hop.probability)
    return None


def _leads_to(name: Mention, part: Excerpt) -> bool:
    is_elsewhere = name.line.passage != part.passage.key
    return is_elsewhere and likeness(name.text, plain_title(part.passage.title)) >= _SAME_NAME


def _counterpart(bridge: Mention, part: Excerpt) -> Mention | None:
    """The name that is brought in with most of the same words."""
    names = [Mention(line, span) for line in part.lines for span in proper_names(line.text)]
    shared = {name: len(_cue(name) & _cue(bridge)) for name in names}
    best = max(shared, key=shared.__getitem__, default=None)
    return best if best and shared[best] else None


def _cue(name: Mention) -> set[str]:
    before = name.line.text[: name.span.start].split()[-_CUE_WORDS:]
    return set(terms(" ".join(word for word in before if word.islower())))
