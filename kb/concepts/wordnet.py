"""Words to synsets, from the copy of WordNet 3.0 that ships with the package."""

import json
import lzma
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from kb.concepts.lexicon import Concept
from kb.text.names import Span
from kb.text.words import STOP_WORDS

FILE = Path(__file__).with_name("wordnet.json.xz")
_WORD = re.compile(r"[^\W\d_]{2,}")
# The regular inflections of each part of speech, as ending:replacement.
_ENDINGS = {
    "n": "s: ses:s xes:x zes:z ches:ch shes:sh men:man ies:y",
    "v": "s: ies:y es:e es: ed:e ed: ing:e ing:",
    "a": "er: est: er:e est:e",
    "r": "",
}
_RULES = {pos: [rule.split(":") for rule in rules.split()] for pos, rules in _ENDINGS.items()}


class WordNet:
    def __init__(self) -> None:
        stated = json.loads(lzma.decompress(FILE.read_bytes()))
        self._synsets: list[list[str]] = stated["synsets"]  # label, key, gloss
        self._senses: dict[str, dict[str, list[int]]] = stated["senses"]  # by part of speech
        self._irregular: dict[str, dict[str, list[str]]] = stated["irregular"]
        self._pointers: dict[str, list[tuple[str, int]]] = stated["pointers"]

    def synsets(self, word: str) -> list[Concept]:
        """Of each part of speech that the word may be a form of, the commonest first."""
        word, numbers = word.lower(), []
        for pos, senses in self._senses.items():
            regular = (word[: -len(end)] + new for end, new in _RULES[pos] if word.endswith(end))
            lemmas = [word, *self._irregular[pos].get(word, regular)]
            numbers += [number for lemma in lemmas for number in senses.get(lemma, ())]
        return [Concept(*self._synsets[number]) for number in dict.fromkeys(numbers)]

    def annotate(self, text: str) -> Iterator[tuple[Span, list[Concept]]]:
        for word in _WORD.finditer(text):
            if word[0].lower() not in STOP_WORDS and (found := self.synsets(word[0])):
                yield Span(*word.span()), found

    def related(self, concept: Concept) -> Iterable[tuple[str, str]]:
        pointers = self._pointers.get(concept.label, ())
        return [(relation, self._synsets[number][0]) for relation, number in pointers]
