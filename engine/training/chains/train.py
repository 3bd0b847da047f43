"""Trains System 2's second stage on the rival chains that the real search finds."""

from functools import partial

from torch import Tensor
from torch_geometric.data import Batch

from engine.text.route import TextRoute
from engine.text.steps.kinship import spelled_out
from engine.training.loop import fit, shuffled_batches
from engine.training.run import TextRun
from engine.training.system2.graphs import grown_graphs, judging_loss, labelled
from engine.training.system2.situations import Situation
from kb.errors import InputError
from nn.chain_judge import CHAIN_FEATURES
from nn.system2 import NODE_FEATURES

_BATCH = 32


def train_chains(run: TextRun) -> None:
    basis = run.models.fingerprint("system2", "splitter")
    graphs = grown_graphs(run, run.items, _grow, basis, *NODE_FEATURES.names, *CHAIN_FEATURES.names)
    if not graphs:
        raise InputError("no question was answered in steps, so there are no chains to learn from")
    network = run.models.trainable_chains(run.from_scratch)
    batches = [Batch.from_data_list(own) for own in shuffled_batches(graphs, _BATCH, run.seed)]
    schedule = run.main_schedule(epochs=10, rate=3e-3, decay=0.3)
    [checkpoint] = run.checkpoints("chains", 1)
    fit(network, batches, partial(judging_loss, network), schedule, checkpoint)
    run.models.save(network, "chains", run.out)


def _grow(route: TextRoute, situation: Situation) -> dict[str, Tensor]:
    if not any(map(route.splits, spelled_out(situation.item.question))):
        return {}
    whole = route.scored(lambda _: situation.source, situation.item.question)
    if not (chains := route.chain_graph(lambda _: situation.source, whole)):
        return {}
    return labelled(chains.data, lambda n: chains.best_chain(n)[-1].guess.answer, situation)
