"""Cases outside the table: random fills, and all-pairs distances."""

from collections.abc import Iterator
from functools import partial

import torch

from .cases import Timing, require_close, time_ours
from .engine import Engine, Request
from .machine import Machine


def fills(engine: Engine, machine: Machine, n: int) -> Iterator[Timing]:
    module = machine.array_module()
    generator = module.random.default_rng(1)
    for dtype in (torch.float32, torch.float64):
        z = machine.empty((n,), dtype)
        array = machine.as_array(z)
        for op, in_torch, in_array, mean in (
            ("UniformDistribution", z.uniform_, generator.random, 0.5),
            ("GaussianDistribution", z.normal_, generator.standard_normal, 0.0),
        ):
            ours = engine.bind(Request("random", op, [torch.zeros(2, dtype=torch.uint64)], [z], params=(0, 1)))
            ours()
            if abs(z.double().mean().item() - mean) > 6 / n**0.5:
                raise AssertionError(f"{op}: tadpole's mean is wrong")
            seconds = time_ours(engine, machine, ours)
            peers = {
                "torch": machine.time(in_torch),
                module.__name__: machine.time(partial(in_array, dtype=array.dtype, out=array)),
            }
            yield Timing(
                f"{op.removesuffix('Distribution').lower()}_f{8 * dtype.itemsize}",
                "random",
                seconds,
                machine.floor([], [z]),
                peers,
            )


def all_pairs(engine: Engine, machine: Machine) -> Timing:
    x, y = machine.random((100_000, 64), torch.float32), machine.random((32, 64), torch.float32)
    z = machine.empty((100_000, 32), torch.float32)
    ours = engine.bind(Request("reduce3", "EuclideanDistance", [x, y], [z], [1]))
    exact = partial(torch.cdist, compute_mode="donot_use_mm_for_euclid_dist")
    ours()
    require_close("all_pairs", [z], [exact(x.double(), y.double())])
    return Timing(
        "all_pairs",
        "all_pairs",
        time_ours(engine, machine, ours),
        machine.floor([x, y], [z]),
        {"torch": machine.time(partial(exact, x, y))},
    )
