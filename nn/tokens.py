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
    LIST = 3
    QUOTE = 4

    @property
    def is_closed(self) -> bool:
        """Whether the question itself gives the two answers that are possible."""
        return self in (Kind.YES_NO, Kind.CHOICE)


class Setting(IntEnum):
    """How the author set a sentence apart."""

    PLAIN = 0
    OPENS_PARAGRAPH = 1
    OPENS_ITEM = 2
    OPENS_INNER_ITEM = 3
    IN_ITEM = 4
    CODE = 5


class Shape(IntEnum):
    """How the text sets out a list."""

    PROSE = 0
    BULLETS = 1
    LINES = 2  # paragraphs, sentences or lines of code
    SUBHEADINGS = 3  # those below the passage
    HEADINGS = 4  # the passage's own, and those beside it
    COLUMN = 5
    ROWS = 6  # of a column, those that share a cell that the question names


class Role(IntEnum):
    """What a part of a question is, which can be asked about apart."""

    THING = 0  # described, not named
    PERSON = 1
    EACH = 2  # a list, where yes or no is asked of every item
    CHOICE = 3  # a list of three options or more

    @property
    def is_list(self) -> bool:
        return self in (Role.EACH, Role.CHOICE)
