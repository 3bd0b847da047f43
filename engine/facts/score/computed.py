"""Turns the graphs that plans have built into the `Data` that the gated graph network scores."""

import math
from collections.abc import Sequence

import torch
from torch_geometric.data import Data

from engine.facts.grow.running import Tried
from engine.facts.link.constants import UNSAID, Found, Linked, Meanings
from engine.facts.link.situation import MATCHES, matches_of, plain_label
from engine.facts.link.view import View, label_stems
from engine.facts.link.wording import denies
from graphs.semantic.computed_data import COMPUTING_KINDS
from graphs.semantic.data import KINDS, to_data
from graphs.semantic.plans import Verb
from graphs.semantic.structure import Constant, Function, Order, Sign
from kb.rdf.terms import Sort, sort_of
from kb.tables.schema import PLACE, Column
from kb.text.words import stems
from nn.features import Group
from nn.graph_scorer import COMPUTED_FEATURES

_DENIALS = (Verb.LACKS, Verb.EXCEPT, Sign.DIFFERS, Sign.OMITS, Sign.AT_MOST, Sign.AT_LEAST)
# These ask for an action, and name nothing in a table.
_ASKING = frozenset(
    stems(
        "list show find give return tell name count number total sum average mean most least "
        "maximum minimum highest lowest largest smallest greatest fewest more less fewer all every "
        "different distinct unique order sorted ascending descending alphabetical first last next "
        "previous top above below over under only one same listed table chart corresponding per "
        "amount overall combined altogether"
    )
)
_LIKE = 0.4  # a word's likeness to a label, from which the label accounts for it


class ComputedFeatures:
    def __init__(
        self, view: View, meanings: Meanings, tried: Sequence[Tried], dropped: float
    ) -> None:
        self._view, self._meanings, self._dropped = view, meanings, dropped
        self._best = tried[0].planned.log_probability
        matches = matches_of(view, meanings)
        self._matches = {name: matches[..., place] for place, name in enumerate(MATCHES)}
        self._keys = {column for key in view.catalogue.keys for column in key[:2]}

    def data(self, tried: Tried) -> Data:
        data, choices = to_data(tried.computed.graph), tried.planned.draft.choices
        links = [choice for choice in choices if isinstance(choice, Linked)]
        columns = [part for part in data.part if isinstance(part, Column)]
        whole = {
            "plan": self._of_plan(tried, columns),
            "unused": self._unused(tried, columns, links),
            "result": self._of_result(tried, links),
        }
        rows = [
            COMPUTED_FEATURES.row(
                kind={other: kind == other for other in (*KINDS, *COMPUTING_KINDS)},
                column=self._of_column(part) if isinstance(part, Column) else None,
                constant=_of_constant(part, links) if isinstance(part, Constant) else None,
                function={f.name.lower(): f is part for f in Function},
                sign={sign.name.lower(): sign is part for sign in Sign},
                order=_of_order(part) if isinstance(part, Order) else None,
                **(whole if kind == "answer" else {}),
            )
            for kind, part in zip(data.kind, data.part, strict=True)
        ]
        data.x = torch.tensor(rows, dtype=torch.float)
        data.prior = torch.tensor([2 * tried.planned.log_probability])
        first = tried.computed.graph.shown[0]
        texts = [plain_label(part) if isinstance(part, Column) else "" for part in data.part]
        data.meaning = self._meanings(
            [first.function.value or plain_label(first.column), *texts[1:]]
        )
        return data

    def _of_column(self, column: Column) -> Group:
        own, said = set(label_stems(column.label)), {word.stem for word in self._view.words}
        best = {name: float(self._by_word(name, [column]).max()) for name in MATCHES}
        return {
            "label_said": len(own & said) / (len(own) or 1),
            "is_label_whole": best["phrase"],
            "likeness": best["likeness"],
            "has_cell": max(best["whole"], best["number"]),
            "is_key": column in self._keys,
            **{
                f"is_{sort.name.lower()}": column.sort == sort
                for sort in Sort
                if sort != Sort.THING
            },
            "is_unique": column.is_unique,
            "is_place": column.property == PLACE,
        }

    def _of_plan(self, tried: Tried, columns: Sequence[Column]) -> Group:
        draft, log_probability, least_sure_step = tried.planned
        return {
            "log_probability": max(log_probability, -12) / 3,
            "probability": 2 * math.exp(log_probability),
            "behind_best": (log_probability - self._best) / 3,
            "least_sure_step": max(least_sure_step, -9) / 3,
            "emptied": 2 * self._dropped,
            "length": len(draft.choices) / 10,
            "tables": len({column.table for column in columns}) / 2,
        }

    def _unused(self, tried: Tried, columns: Sequence[Column], links: Sequence[Linked]) -> Group:
        """What the question says that the graph has no place for."""
        view = self._view
        led_to = (key.parent for key in view.catalogue.keys if key.child in columns)
        used = [*columns, *(rows for rows in led_to if not rows.property)]
        by_label = [self._by_word(name, used) for name in ("stem", "prefix", "word_likeness")]
        labelled = (torch.stack(by_label).amax(0) >= _LIKE).tolist()
        in_other_label = self._matches["phrase"].amax(1).tolist()
        free = [
            number
            for number, word in enumerate(view.words)
            if not labelled[number] and not any(link[0].span.meets(word.span) for link in links)
        ]
        words = [view.words[number] for number in free if not view.words[number].is_stop]
        left = [link for link in view.constants if any(link[0].span.meets(w.span) for w in words)]
        content = [word for word in words if word.stem not in _ASKING]
        has_denial = any(
            choice is denial for choice in tried.planned.draft.choices for denial in _DENIALS
        )
        numbers = (link for link in left if link.found in (Found.NUMBER, Found.DATE))
        return {
            "cell": 2 * any(link.found == Found.WHOLE for link in left),
            "part": max(
                (own.fit for own in left if own.found in (Found.PART, Found.ALIKE)), default=0
            ),
            "name": 2 * any(word.is_capitalised or word.is_quoted for word in content),
            "number": 2 * any(link.constant.values[0].value != "1" for link in numbers),
            "negation": 2
            * (denies(view.question, [link[0].span for link in links]) and not has_denial),
            "words": min(len(content), 8) / 2,
            "word_share": 2 * len(content) / (sum(not word.is_stop for word in view.words) or 1),
            "label_words": min(sum(in_other_label[number] for number in free), 3),
        }

    def _of_result(self, tried: Tried, links: Sequence[Linked]) -> Group:
        (graph, lines, matches, is_unrivalled), view = tried.computed, self._view
        first, choices = lines[0][0], tried.planned.draft.choices
        assert first is not None
        named = {
            v for link in view.cells if link.found == Found.WHOLE for v in link.constant.values
        }
        column = graph.shown[0].column
        is_whole = (
            len(lines) == column.distinct if matches is None else matches == column.table.rows
        )
        has_denial = any(choice is denial for choice in choices for denial in _DENIALS[:4])
        return {
            "values": math.log(len(lines)) / 2,
            "is_single": len(lines) == 1,
            "is_zero": matches == 0,
            "is_every_row": is_whole and bool(links),
            "ties": bool(graph.order and (graph.order.limit or 0) > 1 and Verb.TOP not in choices),
            "mentioned": sum(line[0] in named for line in lines) / len(lines),
            "is_date": sort_of(first) == Sort.DATE,
            "is_number": sort_of(first) == Sort.NUMBER,
            "is_long": sort_of(first) == Sort.TEXT and len(first.value.split()) > 8,
            "columns": len(graph.shown) - 1,
            "denies_unasked": has_denial and not denies(view.question),
            "is_unrivalled": 2 * is_unrivalled,
        }

    def _by_word(self, match: str, columns: Sequence[Column]) -> torch.Tensor:
        """Each word's best match of this kind with any of the columns."""
        wanted = {(column.table, column.property) for column in columns}
        kept = torch.tensor([(c.table, c.property) in wanted for c in self._view.columns])
        return (self._matches[match] * kept).amax(1)


def _of_constant(constant: Constant, links: Sequence[Linked]) -> Group:
    link = next(link for link in links if link.constant is constant)
    return {
        "fit": link.fit,
        "is_whole": link.found == Found.WHOLE,
        "is_unsaid": link.found == Found.UNSAID or constant.span == UNSAID,
        "is_absent": link.found == Found.WORDS and link.column is None,
        "is_number": link.found == Found.NUMBER,
        "is_date": link.found == Found.DATE,
        "is_repeated": sum(other.constant.span.meets(constant.span) for other in links) > 1,
    }


def _of_order(order: Order) -> Group:
    return {
        "descending": order.descending,
        "is_single": order.limit == 1,
        "is_sorted": order.limit is None,
    }
