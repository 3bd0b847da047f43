"""Runs a converted model in ONNX Runtime, on as many threads as torch would use."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import torch
from numpy.typing import NDArray
from torch import Tensor

from engine import turns
from engine.models.host import host_threads

os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # or it reports to its makers, from its import

import onnxruntime

Inputs = Sequence[NDArray[Any]]
_ONLY_FATAL = 4  # its other errors are raised too
_TURNED_ON = ("force_spinning_stop", "use_env_allocators", "use_device_allocator_for_initializers")


class Runtime:
    """Opening fails if the files are damaged."""

    def __init__(self, path: Path, *, splits_runs: bool = False) -> None:
        """With `splits_runs` the threads share a run, at the price of a second copy in a crowd."""
        self._path, self._threads = path, host_threads()
        self._sharing = self._threads if splits_runs else 1
        self._sessions: dict[int, Any] = {}
        self._names = [given.name for given in self._session(self._sharing).get_inputs()]

    def __call__(self, *inputs: Tensor) -> Tensor:
        """One run. The graph's first dimension, of 1, is added and taken away here."""
        rivals = turns.AT_ONCE if turns.is_crowded() else 1
        session = self._session(max(self._sharing // rivals, 1))
        with turns.aside():
            return self._run(session, [given[None].numpy() for given in inputs])[0]

    def each(self, runs: Sequence[Inputs]) -> list[Tensor]:
        """Many short runs, a thread to each. One that would be left over is shared by them all."""
        single = self._session(1)
        if self._threads == 1 or turns.is_crowded():
            with turns.aside():
                return [self._run(single, inputs) for inputs in runs]
        apart, shared = len(runs) - (len(runs) % self._threads == 1), self._session(self._threads)
        with turns.aside():
            with ThreadPoolExecutor(self._threads) as pool:
                found = list(pool.map(self._run, [single] * apart, runs))
            return found + [self._run(shared, inputs) for inputs in runs[apart:]]

    def _run(self, session: Any, inputs: Inputs) -> Tensor:
        [output] = session.run(None, dict(zip(self._names, inputs, strict=True)))
        return torch.from_numpy(output.copy())  # a kept output would split up the runtime's memory

    def _session(self, threads: int) -> Any:
        if self._sessions and threads not in self._sessions and not self._path.exists():
            return next(iter(self._sessions.values()))  # the cache was emptied meanwhile
        if threads not in self._sessions:
            options = onnxruntime.SessionOptions()
            options.intra_op_num_threads, options.log_severity_level = threads, _ONLY_FATAL
            options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
            options.enable_mem_pattern = False  # it would keep a plan for every length of text
            for setting in _TURNED_ON:
                options.add_session_config_entry(f"session.{setting}", "1")
            _share_memory()
            self._sessions[threads] = onnxruntime.InferenceSession(
                self._path, options, providers=["CPUExecutionProvider"]
            )
        return self._sessions[threads]


@cache
def _share_memory() -> None:
    """One arena for all sessions, which would else each keep their own peak."""
    kind, use = onnxruntime.OrtAllocatorType.ORT_ARENA_ALLOCATOR, onnxruntime.OrtMemType.DEFAULT
    with suppress(RuntimeError):  # the program around has made one
        onnxruntime.create_and_register_allocator(
            onnxruntime.OrtMemoryInfo("Cpu", kind, 0, use), None
        )
