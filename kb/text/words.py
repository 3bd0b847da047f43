"""Words as the index sees them: lower case, without accents, stemmed."""

import lzma
import re
import unicodedata
from functools import cache
from hashlib import blake2b
from pathlib import Path

from tantivy import Filter, TextAnalyzer, TextAnalyzerBuilder, Tokenizer

COMMON_WORDS = Path(__file__).parents[1] / "concepts" / "common-words.xz"
_LONGEST_WORD = 80
_ODDITIES = f"Łódź Straße ÆON Ωμέγα 東京 o'clock x_y 3.5km C++ {'long' * 25}"
_INNER_BREAK = re.compile(r"[_\s]+|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")


def _folding() -> TextAnalyzerBuilder:
    builder = TextAnalyzerBuilder(Tokenizer.simple()).filter(Filter.remove_long(_LONGEST_WORD))
    return builder.filter(Filter.ascii_fold()).filter(Filter.lowercase())


FOLDER: TextAnalyzer = _folding().build()
STEMMER: TextAnalyzer = _folding().filter(Filter.stemmer("english")).build()

_FUNCTION_WORDS = """
    a about after also although am an and another any are as at be because been before being
    between both but by can could did do does during each either for from had has have he her
    here hers him his how however i if in into is it its many me much my neither no nor not of
    on or our s she should since so some such than that the their them then there these they
    this those though to was we were what when where whether which while who whom whose why
    with would you your
"""
STOP_WORDS = frozenset(_FUNCTION_WORDS.split())
STOP_STEMS = frozenset(STEMMER.analyze(_FUNCTION_WORDS))


def composed(text: str) -> str:
    """Joins accents to their letters, since a combining mark would otherwise end a word."""
    return unicodedata.normalize("NFC", text)


def spaced(name: str) -> str:
    """`ratingDate` and `rating_date` as the words that they are made of."""
    return _INNER_BREAK.sub(" ", name).strip()


def words(text: str) -> list[str]:
    return FOLDER.analyze(composed(text))


def stems(text: str) -> list[str]:
    return STEMMER.analyze(composed(text))


def terms(text: str) -> list[str]:
    """The distinct stems that carry content, in order."""
    return [stem for stem in dict.fromkeys(stems(text)) if stem not in STOP_STEMS]


def common_words() -> str:
    """One to a line."""
    return lzma.decompress(COMMON_WORDS.read_bytes()).decode()


@cache
def analyser_fingerprint() -> str:
    """A store answers only to the stems that it was made with, and tantivy's have changed."""
    made = stems(f"{common_words()} {_ODDITIES}")
    return blake2b(" ".join(made).encode(), digest_size=8).hexdigest()
