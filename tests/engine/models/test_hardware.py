"""A torch that lacks its private calls still answers, with floats."""

import re
from pathlib import Path
from types import SimpleNamespace

import pytest
import torch

from engine.models.hardware import Precision, choose_precision
from engine.models.text_models import TextModels
from engine.text.route import TextRoute
from kb.errors import InputError
from kb.given_text import GivenText
from nn import cpu

ROOT, CPU = Path(__file__).resolve().parents[3], torch.device("cpu")


@pytest.fixture(autouse=True)
def _default_precision(monkeypatch):
    monkeypatch.delenv("HOPGRAPH_PRECISION", raising=False)


def drop_checks(monkeypatch):
    for name in ("_is_avx2_supported", "_is_avx512_bf16_supported", "_is_vnni_supported"):
        monkeypatch.delattr(torch.cpu, name, raising=False)


def test_private_calls_stand_in_one_file():
    files = (
        f for package in ("engine", "graphs", "kb", "nn") for f in (ROOT / package).rglob("*.py")
    )
    private = re.compile(r"torch\.ops\b|torch\.(\w+\.)*_[a-zA-Z]")
    assert [file.name for file in files if private.search(file.read_text("utf-8"))] == ["cpu.py"]


@pytest.mark.skipif(not cpu.has_avx2(), reason="eight bits need AVX2")
def test_the_torch_that_is_installed_reads_at_eight_bits():
    assert choose_precision(CPU).int8


def test_without_the_checks_of_the_cpu_it_reads_with_plain_floats(monkeypatch):
    drop_checks(monkeypatch)
    assert choose_precision(CPU) == Precision(torch.float32)


@pytest.mark.parametrize(
    "operators",
    [
        {},
        {"qlinear_prepack": lambda only_one_argument: None},
        {"qlinear_prepack": lambda *_: None, "qlinear_pointwise": lambda *_: torch.ones(1, 4)},
    ],
    ids=["absent", "changed", "wrong"],
)
def test_without_working_operators_even_int8_means_floats(monkeypatch, caplog, operators):
    monkeypatch.setattr(torch.ops, "onednn", SimpleNamespace(**operators))
    assert not choose_precision(CPU).int8
    monkeypatch.setenv("HOPGRAPH_PRECISION", "int8-fp32")
    assert choose_precision(CPU) == Precision(torch.float32)
    assert caplog.text.count("using floats") == 1


def test_a_question_is_answered_without_any_private_call(monkeypatch):
    drop_checks(monkeypatch)
    monkeypatch.setattr(torch.ops, "onednn", SimpleNamespace())
    monkeypatch.setenv("HOPGRAPH_PRECISION", "int8")
    source = GivenText.of("The lease was signed by Ingrid Aas.")
    proposal = TextRoute(TextModels()).propose(lambda _: source, "Who signed?")
    assert proposal.answer.text == "Ingrid Aas"


def test_an_unknown_precision_is_refused(monkeypatch):
    monkeypatch.setenv("HOPGRAPH_PRECISION", "fp8")
    with pytest.raises(InputError, match="one of fp32, bf16, int8, int8-fp32, not 'fp8'"):
        choose_precision(CPU)
