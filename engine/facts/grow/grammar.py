"""What may come next in a plan, so that every finished one is a query with the right types."""

from enum import Enum, auto
from typing import NamedTuple

from engine.facts.link.constants import UNSAID, Found, Linked
from engine.facts.link.view import View
from graphs.semantic.plans import ORDERS, PLACES, SCOPES, Step, Verb
from graphs.semantic.structure import Function, Sign
from kb.rdf.terms import Sort
from kb.tables.schema import Column

Choice = Verb | Function | Sign | Column | Linked


class Slot(Enum):
    FUNCTION = auto()
    COLUMN = auto()
    SIGN = auto()
    OPERAND = auto()


_TEST = (Slot.COLUMN, Slot.SIGN, Slot.OPERAND)
_SLOTS: dict[Verb, tuple[Slot, ...]] = {
    **dict.fromkeys((Verb.SHOW, *ORDERS), (Slot.FUNCTION, Slot.COLUMN)),
    **dict.fromkeys((Verb.WHERE, Verb.OR), _TEST),
    **dict.fromkeys((Verb.THROUGH, Verb.BY), (Slot.COLUMN,)),
    **dict.fromkeys(PLACES, (Slot.COLUMN, Slot.OPERAND)),
    Verb.HAVING: (Slot.FUNCTION, *_TEST),
    Verb.TOP: (Slot.OPERAND,),
}
_CONDITIONS = (Verb.WHERE, Verb.THROUGH)
_ENDINGS = (*ORDERS, Verb.FIRST, Verb.LAST)
_LIMITED = (Verb.LARGEST, Verb.SMALLEST, Verb.FIRST, Verb.LAST)
_MOST_SHOWN, _MOST_KEPT = 4, 1000
_CELLS = (Found.WHOLE, Found.PART, Found.ALIKE, Found.UNSAID)


class Draft(NamedTuple):
    """A plan so far."""

    choices: tuple[Choice, ...] = ()
    slots: tuple[Slot, ...] = ()  # that the latest verb still needs
    verb: Verb | None = None
    function: Function = Function.PLAIN
    column: Column | None = None
    sign: Sign = Sign.EQUALS
    shown: tuple[tuple[Function, Column], ...] = ()
    outer: "Draft | None" = None  # while an inner plan is being written

    @property
    def is_done(self) -> bool:
        return self.verb is Verb.STOP

    @property
    def plan(self) -> tuple[Step, ...]:
        return tuple(c.constant if isinstance(c, Linked) else c for c in self.choices)

    def then(self, choice: Choice) -> "Draft":
        choices = (*self.choices, choice)
        if choice is Verb.INNER:
            return Draft(choices, outer=self._replace(slots=()))
        if choice is Verb.STOP and self.outer:
            return self.outer._replace(choices=choices)
        if isinstance(choice, Verb):
            slots, last = _SLOTS.get(choice, ()), self.column
            return Draft(choices, slots, choice, column=last, shown=self.shown, outer=self.outer)
        new = self._replace(choices=choices, slots=self.slots[1:])
        if isinstance(choice, Column):
            shown = [(self.function, choice)] if self.verb is Verb.SHOW else []
            return new._replace(column=choice, shown=(*self.shown, *shown))
        if isinstance(choice, Function):
            return new._replace(function=choice)
        return new._replace(sign=choice) if isinstance(choice, Sign) else new


def options(draft: Draft, view: View) -> list[Choice]:
    match draft.slots[:1]:
        case (Slot.FUNCTION,):
            return [f for f in Function if f != Function.PLAIN or draft.verb is not Verb.HAVING]
        case (Slot.COLUMN,):
            return [column for column in view.columns if _can_be_used(column, draft)]
        case (Slot.SIGN,):
            return list(_signs(draft))
        case (Slot.OPERAND,):
            is_test = draft.verb in (Verb.WHERE, Verb.OR, Verb.HAVING)
            may_nest = is_test and not draft.outer and not draft.sign.is_about_words
            return [*(c for c in view.constants if _can_be_met(c, draft)), *[Verb.INNER] * may_nest]
    return list(_verbs(draft))


def _verbs(draft: Draft) -> list[Verb]:
    verb = draft.verb
    if verb is None or verb in SCOPES:
        return [Verb.SHOW] if verb is None else [*_CONDITIONS]
    if verb in (*_ENDINGS, Verb.TOP):
        return [Verb.STOP, *[Verb.TOP] * (verb in _LIMITED)]
    first = draft.shown[0][1]
    has_places = bool(first.table.source)
    verbs = [Verb.STOP, Verb.HAVING, *(_ENDINGS if has_places else ORDERS)]
    if verb is Verb.HAVING:
        return verbs
    verbs += [] if draft.outer else [Verb.BY]
    if verb is Verb.BY:
        return verbs
    verbs += [*_CONDITIONS, *(PLACES if has_places and not draft.outer else ())]
    verbs += [] if draft.outer else SCOPES if first.property else SCOPES[:2]
    verbs += [Verb.OR] * (verb in (Verb.WHERE, Verb.OR))
    may_show = verb is Verb.SHOW and not draft.outer and len(draft.shown) < _MOST_SHOWN
    return verbs + [Verb.SHOW] * may_show


def _can_be_used(column: Column, draft: Draft) -> bool:
    function, is_rows = draft.function, column.property is None
    if draft.verb is Verb.SHOW and (function, column) in draft.shown:
        return False
    if function in (Function.SUM, Function.MEAN, Function.SPREAD):
        return column.sort == Sort.NUMBER
    if function in (Function.LEAST, Function.MOST):
        return column.sort in (Sort.NUMBER, Sort.DATE)
    if draft.verb in PLACES:
        return not is_rows and column.table is draft.shown[0][1].table
    if function == Function.COUNT or draft.verb in (Verb.THROUGH, Verb.BY):
        return True
    return column.sort != Sort.THING if draft.verb in ORDERS else not is_rows


def _sort(draft: Draft) -> Sort:
    assert draft.column
    return Sort.NUMBER if draft.function == Function.COUNT else draft.column.sort


def _signs(draft: Draft) -> list[Sign]:
    sort = _sort(draft)
    is_ordered, is_text = sort in (Sort.NUMBER, Sort.DATE), sort == Sort.TEXT
    others = (s for s in Sign if (s.is_order and is_ordered) or (s.is_about_words and is_text))
    return [Sign.EQUALS, Sign.DIFFERS, *others]


def _can_be_met(link: Linked, draft: Draft) -> bool:
    earlier = (choice for choice in draft.choices if isinstance(choice, Linked))
    is_taken = any(own is not link and own[0].span.meets(link[0].span) for own in earlier)
    if is_taken and draft.verb is not Verb.OR:  # a word means one thing
        return False
    if draft.verb is Verb.TOP:
        digits = link.constant.values[0].value
        is_small = digits.isascii() and digits.isdigit() and 1 < int(digits) <= _MOST_KEPT
        return link.found == Found.NUMBER and is_small and link.constant.span != UNSAID
    sort, is_own = _sort(draft), link.column is draft.column and draft.function == Function.PLAIN
    if link.found in _CELLS:
        return is_own and not draft.sign.is_order
    if link.found == Found.WORDS:
        return sort == Sort.TEXT and (not link.column or (is_own and draft.sign.is_about_words))
    return sort == (Sort.NUMBER if link.found == Found.NUMBER else Sort.DATE)
