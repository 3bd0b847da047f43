"""The vocabularies that the reader's inputs and outputs are numbered by."""

from enum import IntEnum

SENTENCE_NUMBERS = 6  # later sentences share the last embedding
WIDTH = 160  # of the reader's vectors


class TokenRole(IntEnum):
    """What part of the prompt a token belongs to."""

    FRAME = 0
    CLS = 1
    QUESTION = 2
    TITLE = 3
    CLUE = 4
    BODY = 5


class Kind(IntEnum):
    """What sort of answer a question wants."""

    SPAN = 0
    YES_NO = 1
    CHOICE = 2
