"""A question's view of the tables, as the tensors that the planner takes."""

import math
from collections.abc import Iterator, Sequence
from itertools import accumulate, product
from typing import NamedTuple

import networkx
import torch
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn.functional import normalize, pad

from engine.facts.link.constants import Found, Linked, Meanings
from engine.facts.link.view import View, label_stems
from engine.facts.link.wording import Word
from kb.rdf.terms import Sort
from kb.tables.schema import Column
from kb.text.names import Span
from kb.text.words import spaced, words
from nn.features import Group
from nn.frozen_encoder import Encode
from nn.proposer import CONSTANTS, NODES, PAIRS, Situation

MATCHES = [name.partition(".")[2] for name in PAIRS.names if name.startswith("match.")]
_LABEL_WORDS, _SAMPLE, _SAMPLE_CHARS = 8, 3, 40
_CELL_MATCH = {Found.WHOLE: "whole", Found.PART: "part", Found.WORDS: "part"}


class Eyes(NamedTuple):
    """The frozen models that a view is seen through."""

    tokenizer: Tokenizer
    encode: Encode
    meanings: Meanings

    def situation(self, view: View) -> Situation:
        """Of one question, so without the first dimension."""
        labels = [word.text.lower() for word in view.words] + list(map(plain_label, view.columns))
        own, matches = self.meanings(labels), matches_of(view, self.meanings)
        samples = self.meanings([""] * len(view.words) + [_sample(view, c) for c in view.columns])
        nodes = [*_word_rows(view, matches), *_column_rows(view, matches)]
        spans = [[link.constant.span.meets(w.span) for w in view.words] for link in view.constants]
        owners = [[column is link.column for column in view.columns] for link in view.constants]
        return Situation(
            _states(view, self.tokenizer, self.encode),
            torch.stack([own, samples], dim=1),
            torch.tensor(nodes, dtype=torch.float),
            _pairs(view, matches),
            pad(normalize(torch.tensor(spans).float(), p=1), (0, len(view.columns))),
            pad(torch.tensor(owners).float(), (len(view.words), 0)),
            torch.tensor([_constant_row(link, view) for link in view.constants], dtype=torch.float),
        )


def plain_label(column: Column) -> str:
    return " ".join(spaced(column.label).lower().split()[:_LABEL_WORDS])[:80] or "value"


def prompt_of(view: View) -> tuple[str, list[Span]]:
    """The text that the frozen encoder reads, and where each node is in it."""
    question = view.question[: view.words[-1].span.end + 1]
    pieces = ["Question: ", question, "\nWhich columns are needed for the answer?"]
    for before, column in zip([None, *view.columns], view.columns, strict=False):
        opening = ", " if before and before.property else ": "
        pieces += [opening if column.property else "\nTable ", plain_label(column)]
    ends = list(accumulate(map(len, pieces)))
    spans = [Span(ends[0] + word.span.start, ends[0] + word.span.end) for word in view.words]
    return "".join(pieces), spans + [Span(*ends[n : n + 2]) for n in range(3, len(ends), 2)]


def matches_of(view: View, meanings: Meanings) -> Tensor:
    """[words, columns, MATCHES]."""
    found = torch.zeros(len(view.words), len(view.columns), len(MATCHES))
    at, stems = MATCHES.index, [word.stem for word in view.words]
    said, labels = (
        meanings([w.text.lower() for w in view.words]),
        list(map(plain_label, view.columns)),
    )
    found[..., at("likeness")] = (2 * said @ meanings(labels).T - 0.4).clamp(min=0)
    meanings([word for label in labels for word in words(label)])  # in one batch
    for number, (column, label) in enumerate(zip(view.columns, labels, strict=True)):
        own, match = label_stems(column.label), found[:, number]
        closest = (said @ meanings(words(label) or [label]).T).amax(1)
        match[:, at("word_likeness")] = (2 * closest - 0.7).clamp(min=0)
        for place in (n for n, word in enumerate(view.words) if not word.is_stop):
            if stems[place] in own:
                match[place, at("stem")] = 1
                match[place, at("phrase")] = set(own) <= {*stems[max(place - 4, 0) : place + 5]}
            elif any(_is_cut_from(stems[place], other) for other in own):
                match[place, at("prefix")] = 1
            match[place, at("table")] = stems[place] in label_stems(column.table.label)
    for link in view.cells:
        assert link.column
        kind = "number" if link.column.sort == Sort.NUMBER else _CELL_MATCH.get(link.found, "alike")
        for place in (n for n, w in enumerate(view.words) if link.constant.span.holds(w.span)):
            cell = found[place, view.columns.index(link.column)]
            cell[at(kind)] = max(link.fit, float(cell[at(kind)]))
    return found


def _is_cut_from(one: str, other: str) -> bool:
    """`dept` is of department, and `fname` has name in it."""
    short, long = sorted((one, other), key=len)
    letters = iter(long)
    is_squeezed = 2 < len(short) < 5 and short[0] == long[0] and all(c in letters for c in short)
    return (
        is_squeezed or (len(short) > 2 and short in long) or (short == "id" and short in long[-2:])
    )


def _states(view: View, tokenizer: Tokenizer, encode: Encode) -> Tensor:
    text, spans = prompt_of(view)
    encoding = tokenizer.encode(text)
    starts, ends = torch.tensor(encoding.offsets).T
    inside = torch.stack([(starts < span.end) & (ends > span.start) for span in spans])
    return normalize(inside.float(), p=1) @ encode(encoding.ids).float().cpu()


def _sample(view: View, column: Column) -> str:
    cells = view.catalogue.commonest(column, _SAMPLE) if column.sort != Sort.NUMBER else []
    return ", ".join(cell.text[:_SAMPLE_CHARS] for cell in cells)


def _word_rows(view: View, matches: Tensor) -> Iterator[list[float]]:
    for number, (word, row) in enumerate(zip(view.words, matches.amax(1).tolist(), strict=True)):
        best = dict(zip(MATCHES, row, strict=True))
        yield NODES.row(
            word={
                "exists": 1,
                "is_first": not number,
                "is_stop": word.is_stop,
                "is_quoted": word.is_quoted,
                "is_capitalised": word.is_capitalised,
                "is_number": word.text[0].isdigit(),
                "in_label": best["stem"],
                "in_cell": best["whole"],
            }
        )


def _column_rows(view: View, matches: Tensor) -> Iterator[list[float]]:
    said, keys = {word.stem for word in view.words}, view.catalogue.keys
    own = {column: set(label_stems(column.label)) for column in view.columns}
    met = {column: stems & said for column, stems in own.items()}
    tables = {c.table: len(met[c]) / (len(own[c]) or 1) for c in view.columns if not c.property}
    children, parents = ({key[side] for key in keys} for side in range(2))
    rows = zip([None, *view.columns], view.columns, matches.permute(1, 2, 0), strict=False)
    for before, column, by_word in rows:
        best = dict(zip(MATCHES, by_word.amax(1).tolist(), strict=True))
        label, table, whole, number = (
            by_word[MATCHES.index(name)] for name in ("stem", "table", "whole", "number")
        )
        yield NODES.row(
            column={
                "exists": 1,
                "is_rows": not column.property,
                **{
                    f"is_{s.name.lower()}": column.sort == s and bool(column.property) for s in Sort
                },
                "is_unique": column.is_unique,
                "is_first": bool(before and not before.property),
                "is_mixed": column.is_mixed,
                "is_child": column in children,
                "is_parent": column in parents,
                "variety": min(column.distinct / (column.filled or 1), 1),
                "is_small": column.distinct <= 3,
                "label_said": len(met[column]) / (len(own[column]) or 1),
                "is_label_whole": best["phrase"],
                "is_best_label": bool(met[column])
                and not any(met[column] < m for m in met.values()),
                "likeness": best["likeness"],
                "has_cell": best["whole"],
                "has_part": max(best["part"], best["alike"]),
                "has_number": best["number"],
                "is_table_said": tables[column.table],
                "is_alone": len(tables) == 1,
                "said_beside_table": _closeness(label, table) * bool(column.property),
                "cell_beside_label": _closeness(label, torch.maximum(whole, number)),
            }
        )


def _closeness(one: Tensor, other: Tensor) -> float:
    """Of two sets of the question's words: 1 for neighbours, and 0 from five words apart."""
    apart = (one.nonzero() - other.nonzero().T).abs()
    return max(1.25 - float(apart[apart > 0].min()) / 4, 0) if apart.any() else 0.0


def _pairs(view: View, matches: Tensor) -> Tensor:
    count, size = len(view.words), len(view.words) + len(view.columns)
    pairs, at = torch.zeros(size, size, len(PAIRS)), PAIRS.names.index
    apart, of_words = torch.arange(count) - torch.arange(count)[:, None], pairs[:count, :count]
    for name, step in {"before_2": -2, "before_1": -1, "after_1": 1, "after_2": 2}.items():
        of_words[..., at(f"word.{name}")] = apart == step
    of_words[..., at("word.is_later")] = apart.sign()
    of_words[..., at("word.nearness")] = (-apart.abs() / 4).exp()
    of_words[..., at("word.same_stem")] = _equal([word.stem for word in view.words])
    one, other = at("match.stem"), at("matched.stem")
    pairs[:count, count:, one : one + len(MATCHES)] = matches
    pairs[count:, :count, other : other + len(MATCHES)] = matches.transpose(0, 1)
    for name, truths in _between_columns(view).items():
        pairs[count:, count:, at(f"column.{name}")] = truths
    return pairs


def _between_columns(view: View) -> dict[str, Tensor]:
    columns, keys = view.columns, view.catalogue.keys
    tables = list(dict.fromkeys(column.table for column in columns))
    joined = networkx.DiGraph((key.child.table, key.parent.table) for key in keys)
    joined.add_nodes_from(tables)
    either_way = joined.to_undirected(as_view=True)
    steps = {t: networkx.single_source_shortest_path_length(either_way, t) for t in tables}
    owners, shape = torch.tensor([tables.index(c.table) for c in columns]), (len(tables), -1)
    between = [(steps[a].get(b, -1), joined.has_edge(a, b)) for a, b in product(tables, tables)]
    apart, to_parent = (
        own.view(shape)[owners][:, owners] for own in torch.tensor(between).T.clone()
    )
    refers, places = torch.zeros_like(apart), {column: n for n, column in enumerate(columns)}
    for key in (key for key in keys if key.child in places and key.parent in places):
        refers[places[key.child], places[key.parent]] = 1
    own_rows = (apart == 0) & torch.tensor([not column.property for column in columns])
    return {
        "is_self": torch.eye(len(columns)),
        "same_table": apart == 0,
        "is_own_rows": own_rows,
        "is_own_column": own_rows.T,
        "refers_to": refers,
        "referred_by": refers.T,
        "in_parent_table": to_parent,
        "in_child_table": to_parent.T,
        "two_keys_away": apart == 2,
        "is_joinable": apart >= 0,
        "same_label": _equal([label_stems(column.label) for column in columns]),
    }


def _equal(items: Sequence[object]) -> Tensor:
    numbers = torch.tensor([items.index(item) for item in items])
    return numbers == numbers[:, None]


def _constant_row(link: Linked, view: View) -> list[float]:
    label = label_stems(link.column.label) if link.column else ()
    marks = torch.tensor([[w.stem in label, link[0].span.meets(w.span)] for w in view.words])
    value, span = link.constant.values[0].value, link.constant.span
    wholes = (other.constant.span for other in view.constants if other.found == Found.WHOLE)
    return CONSTANTS.row(
        found={kind.name.lower(): link.found == kind for kind in Found},
        said={
            **_of_words([word for word in view.words if span.meets(word.span)]),
            "fit": link.fit,
            "is_verbatim": link.constant.label.casefold() in view.question.casefold(),
            "is_inside_longer": any(other.holds(span) and other != span for other in wholes),
            "beside_label": _closeness(*marks.T),
        },
        value={
            "has_column": link.column is not None,
            "rows": math.log1p(link.rows) / 3,
            **{f"is_{name}": value == str(n) for n, name in enumerate(("zero", "one", "two"))},
            "is_year": len(value) == 4 and "1500" < value < "2100",
        },
    )


def _of_words(inside: Sequence[Word]) -> Group:
    return {
        "length": min(len(inside), 4) / 2,
        "is_quoted": any(word.is_quoted for word in inside),
        "is_capitalised": any(word.is_capitalised for word in inside),
        "is_stop": all(word.is_stop for word in inside),
    }
