"""One call, checked and then timed beside the peers."""

import contextlib
import math
import statistics
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import torch

from . import idioms
from .definitions import DEFINITIONS
from .engine import Engine, Request
from .machine import Machine, Run


@dataclass
class Case:
    name: str
    group: str
    request: Request

    @property
    def key(self) -> str:
        return "IsMax" if self.request.family == "is_max" else self.request.op

    @property
    def axes(self) -> tuple[int, ...]:
        return tuple(self.request.dimensions or range(self.request.inputs[0].dim()))

    def peer_inputs(self) -> list[Any]:
        """A scalar becomes a number, and an operand along dimensions gets unit axes for the others."""
        inputs: list[Any] = list(self.request.inputs)
        x, y = inputs[0], inputs[-1]
        if self.request.family.startswith("scalar"):
            inputs[-1] = y.item()
        elif y.dim() < x.dim() and self.request.dimensions:
            inputs[-1] = y[tuple(slice(None) if axis in self.axes else None for axis in range(x.dim()))]
        return inputs

    def evaluate(self, inputs: Sequence[Any]) -> Sequence[torch.Tensor]:
        results = DEFINITIONS[self.key](inputs, self.axes, self.request.params)
        return results if isinstance(results, tuple) else (results,)


@dataclass
class Timing:
    name: str
    group: str
    ours: float
    floor: float
    peers: dict[str, float]
    compiled: float = math.nan
    remark: str = ""

    @property
    def speed_up(self) -> float:
        return min(self.peers.values()) / self.ours


def widened(value: Any) -> Any:
    if not isinstance(value, torch.Tensor):
        return value
    return value.to(torch.float64 if value.is_floating_point() else torch.int64, copy=True)


def require_close(name: str, outputs: Sequence[torch.Tensor], expected: Sequence[torch.Tensor]) -> None:
    for output, wanted in zip(outputs, expected, strict=True):
        if output.is_floating_point():
            tolerance = 2 * torch.finfo(output.dtype).eps if output.element_size() == 2 else 1e-5
            rounded = wanted.to(output.dtype).double().view(output.shape)
            right = torch.allclose(output.double(), rounded, rtol=tolerance, atol=tolerance / 10, equal_nan=True)
        else:
            right = torch.equal(output, wanted.to(output.dtype).view(output.shape))
        if not right:
            raise AssertionError(f"{name}: tadpole's result is wrong")


def time_ours(engine: Engine, machine: Machine, run: Run, budget: float = 0.1) -> float:
    """Leaves the cores to the peers afterwards."""
    seconds = machine.time(run, budget)
    engine.end_workers()
    return seconds


def fastest(machine: Machine, runs: Iterable[Run], rival: float) -> float:
    best = math.inf
    for run in runs:
        # A library may lack an idiom for this type or these axes.
        with contextlib.suppress(TypeError, RuntimeError, ValueError):
            best = min(best, machine.time(run, rival=min(best, rival)))
    return best


def time_peers(case: Case, machine: Machine) -> dict[str, float]:
    inputs, outputs, params = case.peer_inputs(), case.request.outputs, case.request.params
    operands = idioms.Operands(torch, inputs, outputs, case.axes, params)
    times = {"torch": fastest(machine, (partial(idiom, operands) for idiom in idioms.TORCH[case.key]), math.inf)}
    module = machine.array_module()
    times[module.__name__] = math.inf
    with contextlib.suppress(TypeError):
        arrays = [machine.as_array(value) if isinstance(value, torch.Tensor) else value for value in inputs]
        operands = idioms.Operands(module, arrays, [*map(machine.as_array, outputs)], case.axes, params)
        runs = (partial(idiom, operands) for idiom in idioms.ARRAY[case.key])
        times[module.__name__] = fastest(machine, runs, times["torch"])
    return times


def time_compiled(case: Case, machine: Machine) -> float:
    def into_outputs(inputs: Sequence[Any], outputs: Sequence[torch.Tensor]) -> None:
        for output, result in zip(outputs, case.evaluate(inputs), strict=True):
            output.copy_(result.view(output.shape))

    torch.compiler.reset()
    return machine.time(partial(torch.compile(into_outputs, dynamic=False), case.peer_inputs(), case.request.outputs))


def measure(case: Case, engine: Engine, machine: Machine, *, peers: bool, compiled: bool) -> Timing:
    request = case.request
    ours = engine.bind(request)
    expected = case.evaluate([widened(value) for value in case.peer_inputs()])
    ours()
    require_close(case.name, request.outputs, expected)
    del expected
    return Timing(
        case.name,
        case.group,
        time_ours(engine, machine, ours, 0.2),
        machine.floor(request.inputs, request.outputs),
        time_peers(case, machine) if peers else {"none": math.nan},
        time_compiled(case, machine) if compiled else math.nan,
    )


def geometric_mean(values: Iterable[float]) -> float:
    known = [value for value in values if math.isfinite(value)]
    return statistics.geometric_mean(known) if known else math.nan


def print_timing(timing: Timing) -> None:
    peers = "  ".join(f"{name} {seconds * 1e3:9.3f}" for name, seconds in timing.peers.items())
    compiled = f"  compile {timing.compiled * 1e3:8.3f}" if math.isfinite(timing.compiled) else ""
    print(
        f"{timing.name:20} {timing.ours * 1e3:8.3f} ms {timing.floor / timing.ours:5.0%} of floor"
        f" {timing.speed_up:6.2f}x  {peers}{compiled}  {timing.remark}".rstrip(),
        flush=True,
    )


def print_summary(title: str, timings: Sequence[Timing]) -> None:
    # torch.compile is left out where it has fallen off a cliff.
    compiled = geometric_mean(t.compiled / t.ours for t in timings if t.compiled < 10 * t.floor)
    print(
        f"{title:28} {len(timings):3} cases: {geometric_mean(t.speed_up for t in timings):5.2f}x the fastest library"
        f" (least {min(t.speed_up for t in timings):.2f}x), {geometric_mean(t.floor / t.ours for t in timings):.1%}"
        f" of the floor's speed (least {min(t.floor / t.ours for t in timings):.0%})"
        + (f", {compiled:.2f}x torch.compile" if math.isfinite(compiled) else "")
    )
