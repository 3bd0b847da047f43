import re
from pathlib import Path

import pytest
import torch

from engine.models.hardware import choose_hardware
from kb.errors import InputError

ROOT = Path(__file__).resolve().parents[3]


def test_no_private_part_of_torch_is_called():
    files = (
        f for package in ("engine", "graphs", "kb", "nn") for f in (ROOT / package).rglob("*.py")
    )
    private = re.compile(r"(?<!\")torch\.(ops\b|(\w+\.)*_[a-zA-Z])")
    assert [file.name for file in files if private.search(file.read_text("utf-8"))] == []


@pytest.mark.parametrize(
    ("name", "int8", "floats"),
    [
        ("", True, torch.float32),
        ("int8-fp32", True, torch.float32),
        ("bf16", False, torch.bfloat16),
        ("fp32", False, torch.float32),
    ],
)
def test_a_torch_that_cannot_tell_of_bfloat16_uses_it_only_if_asked(
    monkeypatch, name, int8, floats
):
    monkeypatch.delattr(torch.cpu, "get_capabilities", raising=False)
    monkeypatch.setenv("HOPGRAPH_PRECISION", name)
    assert choose_hardware("cpu")[1:] == (floats, int8)


def test_an_unknown_precision_is_refused(monkeypatch):
    monkeypatch.setenv("HOPGRAPH_PRECISION", "fp8")
    with pytest.raises(InputError, match="one of fp32, bf16, int8, int8-fp32, not 'fp8'"):
        choose_hardware("cpu")
