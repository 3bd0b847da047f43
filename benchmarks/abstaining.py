"""Draws accuracy against the share answered, from answers to HotpotQA's dev: [ANSWERS]."""

import sys
from itertools import accumulate
from pathlib import Path

from matplotlib import pyplot
from sets import ROOT, WORK, gold_file, read

from engine.api import MIN_CONFIDENCE
from engine.evaluation.gold import read_gold
from engine.evaluation.metrics import measures

answers = read(Path(sys.argv[1]) if sys.argv[1:] else WORK / "answers/hotpotqa-dev.jsonl")
pairs = zip(read_gold(gold_file("hotpotqa/dev"), len(answers)), answers, strict=True)
rated = sorted(((a["confidence"], measures(gold, a)["f1"]) for gold, a in pairs), reverse=True)
shares = [100 * count / len(rated) for count in range(1, len(rated) + 1)]
means = [100 * total / n for n, total in enumerate(accumulate(f1 for _, f1 in rated), 1)]
default = sum(confidence >= MIN_CONFIDENCE for confidence, _ in rated) - 1

figure, axes = pyplot.subplots(figsize=(5.5, 3.2), layout="constrained")
axes.plot(shares[20:], means[20:], color="#0b7a5b")
point = shares[default], means[default]
axes.plot(*point, "o", color="#1b2430")
axes.annotate("default threshold", point, (-9, -4), textcoords="offset points", ha="right")
axes.set(xlabel="Questions answered, surest first (%)", ylabel="F1 of those", title="HotpotQA dev")
axes.spines[["top", "right"]].set_visible(False)
figure.savefig(ROOT / "docs/images/coverage.png", dpi=130)
