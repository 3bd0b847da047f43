"""HotpotQA's measures, with the share who are served, recall of passages and calibration error."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from statistics import fmean, median
from typing import Any

from engine.evaluation.gold import Gold
from engine.evaluation.serving import covers, is_served
from engine.evaluation.values import cell_overlap, value_overlap
from kb.text.overlap import answer_words, f1, precision_recall

Result = Mapping[str, Any]  # an answer's `to_dict()`
_BINS = 10


def measures(gold: Gold, result: Result) -> dict[str, float]:
    """Each is between 0 and 1. A measure that the labels cannot support is left out."""
    overlap, is_exact = _overlap(gold, result)
    found = {
        "answered": float(result["answer"] is not None),
        "em": float(is_exact),
        "f1": f1(*overlap),
    }
    if gold.category:
        found[f"f1[{gold.category}]"] = found["f1"]
    for depth in (2, 5) if gold.passages else ():
        top = result["passages"][:depth]
        found[f"recall@{depth}"] = fmean(name in top for name in set(gold.passages))
    if gold.support is not None:
        cited = {
            (item["passage"], item["sentence"]) for item in result["evidence"] if "passage" in item
        }
        precision, recall = precision_recall(list(cited), list(gold.support))
        found["support_f1"] = f1(precision, recall)
        found["joint_f1"] = f1(precision * overlap[0], recall * overlap[1])
    has_right = gold.quotes is not None or gold.is_table
    return found | _of_serving(gold, result) if has_right else found


def is_right(gold: Gold, result: Result) -> bool:
    """What an answer's confidence is the probability of."""
    if gold.is_fact:
        return f1(*_overlap(gold, result)[0]) >= (0.9 if gold.is_table else 0.5)
    return is_served(gold.wanted, result["answer"], [value["label"] for value in result["values"]])


def report(golds: Sequence[Gold], results: Sequence[Result]) -> dict[str, float]:
    """Means, in percent."""
    rows = [measures(gold, result) for gold, result in zip(golds, results, strict=True)]
    summary: dict[str, float] = {"n": len(rows)}
    for name in sorted({name for row in rows for name in row}):
        summary[name] = round(100 * fmean(row[name] for row in rows if name in row), 1)
    pairs = zip(golds, results, strict=True)
    if given := [(r["confidence"], is_right(g, r)) for g, r in pairs if r["answer"] is not None]:
        summary["ece"] = round(100 * calibration_error(given), 1)
    summary["median_seconds"] = round(median(result["seconds"] for result in results), 3)
    return summary


def calibration_error(answers: Sequence[tuple[float, bool]]) -> float:
    """The mean gap between confidence and accuracy, over ten bins of equal width."""
    bins = defaultdict(list)
    for confidence, right in answers:
        bins[min(int(confidence * _BINS), _BINS - 1)].append(confidence - right)
    return sum(abs(sum(gaps)) for gaps in bins.values()) / len(answers)


def _of_serving(gold: Gold, result: Result) -> dict[str, float]:
    names = ["right", *([f"right[{gold.category}]"] if gold.category else [])]
    names += ["right[answerable]"] if any(gold.answers) else []
    names += ["precision"] if result["answer"] is not None else []
    found = dict.fromkeys(names, float(is_right(gold, result)))
    if gold.quotes:
        evidence = " ".join(item["text"] for item in result["evidence"])
        found["cited"] = fmean(covers(evidence, quote) for quote in gold.quotes)
    return found


def _overlap(gold: Gold, result: Result) -> tuple[tuple[float, float], bool]:
    """Precision and recall against the nearest gold answer, and whether the match is exact."""
    if gold.is_table:
        overlap = cell_overlap((value["label"] for value in result["values"]), gold.answers)
        return overlap, overlap == (1, 1)
    if gold.is_fact:
        overlap = value_overlap((value["value"] for value in result["values"]), gold.answers)
        return overlap, overlap == (1, 1)
    said, accepted = answer_words(result["answer"] or ""), list(map(answer_words, gold.answers))
    overlaps = (precision_recall(said, words) for words in accepted)
    return max(overlaps, key=lambda overlap: f1(*overlap)), said in accepted
