"""Times every op on every type, on dense data. An op that has fallen out of SIMD shows up far from the floor."""

import re
from collections.abc import Iterator

import torch

from .engine import TYPES, Engine, RefusedError, Request
from .machine import Machine

# Each is a valid value, bound, probability, eps and condition mode.
PARAMS = (1.0, 2.0, 3.0, 3.0)
ROW = 1024


def operand_counts(family: str, op: str, formula: str) -> tuple[int, int]:
    if family == "field":
        inputs = formula.split("inputs: ")[1].replace(" (of any type)", "").split(", ")
        return sum(3 if ".." in name else 1 for name in inputs), 3 if op.startswith(("Op", "VCross")) else 1
    if family == "random":
        return formula.split("operands: ")[1].split(", or")[0].count(","), 1
    return (2 if family.startswith(("scalar", "pairwise", "broadcast", "reduce3")) else 1), 1


def output_type(family: str, dtype: torch.dtype) -> torch.dtype:
    if family.endswith("_bool"):
        return torch.bool
    return torch.int64 if family in ("reduce_long", "index_reduce") else dtype


def requests(engine: Engine, machine: Machine, n: int, only: str) -> Iterator[tuple[str, Request]]:
    for type_name, (dtype, _) in TYPES.items():
        arrays = [machine.random((n // ROW, ROW), dtype) for _ in range(10)]
        flags = machine.empty((n // ROW, ROW), torch.bool)
        for (family, op), info in engine.rows.items():
            name = f"{family} {op} {type_name}"
            if not re.search(only, name):
                continue
            input_count, output_count = operand_counts(family, op, info.formula.decode())
            inputs, dimensions = arrays[:input_count], []
            outputs = [flags] if family.endswith("_bool") else arrays[-output_count:]
            if family.startswith("scalar"):
                inputs[1] = torch.tensor(3, dtype=dtype)
            elif family.startswith("broadcast"):
                inputs[1] = inputs[1][0]
            elif family == "random":
                inputs = [*(x[0, :16] if op == "Choice" else x for x in inputs), torch.zeros(2, dtype=torch.uint64)]
            if family.startswith(("reduce", "index", "summary", "is_max", "softmax")):
                dimensions = [1]
                if family != "is_max" and not op.endswith("SoftMax"):
                    outputs = [machine.empty((n // ROW,), output_type(family, dtype))]
            yield name, Request(family, op, inputs, outputs, dimensions, PARAMS)


def sweep(engine: Engine, machine: Machine, n: int, only: str, worst: int) -> None:
    shares: dict[str, tuple[float, float]] = {}
    for name, request in requests(engine, machine, n, only):
        run = engine.bind(request)
        try:
            run()
        except RefusedError:
            continue
        seconds = min(machine.time_batch(run, 1) for _ in range(2))
        shares[name] = (machine.floor(request.inputs, request.outputs) / seconds, seconds)
    print(f"{len(shares)} pairs of op and type on {n} elements; the slowest against the floor:")
    for name, (share, seconds) in sorted(shares.items(), key=lambda item: item[1])[:worst]:
        print(f"{name:60} {share:6.1%} of floor {seconds / n * 1e9:9.4f} ns per element")
