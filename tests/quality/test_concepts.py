"""Floors for the two networks that are off by default, and so move no route's figures."""

from statistics import fmean

from engine.evaluation.concept_ranks import filtered_mrr
from engine.models.shared import shared_models
from engine.settings import Knowledge
from engine.text.concepts.enrichment import concepts_of
from engine.training.concepts.train import read_triples
from engine.training.knowledge.train import plain_readings, surprise
from engine.training.labelled import read_labelled
from engine.training.run import Run


def test_wordnets_vectors_complete_unseen_triples(shared, weights):
    table = shared_models(weights, "cpu")[0].concept_base("wordnet").table
    train, valid = (shared / f"data/wordnet/wn18rr-{name}.tsv.gz" for name in ("train", "valid"))
    mrr = filtered_mrr(table, read_triples([valid], 300), read_triples([train, valid]))
    assert mrr >= 0.43


def test_the_knowledge_layers_make_the_right_spans_likelier(shared, weights, tmp_path):
    """Their change in F1 is too small to see on so few questions."""
    models = shared_models(weights, "cpu")[0]
    items = list(read_labelled([shared / "data/record/dev.jsonl.gz"], 24))
    bases, gains = models.concept_bases(Knowledge.WORDNET), []
    for read in plain_readings(Run(items, tmp_path, models)):
        correction, _ = models.knowledge(read.tokens, concepts_of(read.layout, bases))
        gains.append(float(surprise(read) - surprise(read, correction)))
    assert fmean(gains) >= 0.07  # nats
