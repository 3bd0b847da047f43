import pytest
import torch

from engine.training.loop import Schedule, fit, fit_averaged, shuffled_batches
from kb.errors import InputError

EXAMPLES = list(torch.randn(8, 2, generator=torch.Generator().manual_seed(0)))


def batches(seed):
    return [torch.stack(group) for group in shuffled_batches(EXAMPLES, 2, seed)]


def started(stop_at=None):
    """A network, its loss, and the batches that the loss has seen."""
    torch.manual_seed(0)
    network, seen = torch.nn.Sequential(torch.nn.Linear(2, 1), torch.nn.Dropout(0.3)), []

    def loss(batch):
        if len(seen) == stop_at:
            raise KeyboardInterrupt
        seen.append(batch)
        return (network(batch) - 1).square().mean()

    return network, loss, seen


def fitted(checkpoint, stop_at=None, data="same", seed=0):
    network, loss, seen = started(stop_at)
    fit(network, batches(seed), loss, Schedule(2, 0.1, seed, data), checkpoint)
    return network[0].weight, len(seen)


def test_a_resumed_run_ends_with_the_same_weights(tmp_path, monkeypatch):
    monkeypatch.setattr("engine.training.loop._CHECKPOINT_SECONDS", 0)
    whole, _ = fitted(tmp_path / "whole")
    with pytest.raises(KeyboardInterrupt):
        fitted(tmp_path / "cut", stop_at=5)
    resumed, steps = fitted(tmp_path / "cut")
    assert torch.equal(whole, resumed)
    assert steps == 3
    with pytest.raises(InputError, match="other data"):
        fitted(tmp_path / "cut", data="other")


def test_averaging_gives_the_mean_of_runs_from_one_start(tmp_path):
    one, other = (fitted(tmp_path / f"alone-{seed}", seed=seed)[0] for seed in (0, 1))
    network, loss, _ = started()
    fit_averaged(network, batches, loss, Schedule(2, 0.1, 0, ""), [tmp_path / "a", tmp_path / "b"])
    assert not torch.allclose(one, other)
    assert torch.allclose(network[0].weight, (one + other) / 2)
