"""Seeded cases that nobody has tuned for: any op, type, rank, layout and size."""

import math
import random
from collections.abc import Iterator

import torch

from .cases import Case
from .engine import TYPES, Request
from .machine import Machine
from .workloads import output_shape

FLOATS = ["f32", "f32", "f32", "f64", "f16", "bf16"]
NUMBERS = [*FLOATS, "i32", "i64", "u8", "i16"]

OPS = [
    *[("scalar", op, NUMBERS) for op in ("Add", "Multiply", "MaxPairwise")],
    *[(family, op, NUMBERS) for family in ("pairwise", "broadcast") for op in ("Add", "Multiply")],
    ("pairwise", "Divide", FLOATS),
    ("pairwise_bool", "GreaterThan", NUMBERS),
    ("transform_same", "Abs", NUMBERS),
    ("transform_float", "Sqrt", FLOATS),
    *[("transform_strict", op, FLOATS) for op in ("Exp", "Tanh")],
    *[("transform_any", "Assign", NUMBERS)] * 2,
    *[("reduce_same", op, NUMBERS) for op in ("Sum", "Sum", "Max")],
    *[("reduce_float", op, FLOATS) for op in ("Mean", "Norm2")],
    ("summary_stats", "SummaryStatsVariance", FLOATS),
    ("index_reduce", "IndexMax", NUMBERS),
    ("is_max", "IndexMax", FLOATS),
    ("softmax", "SoftMax", FLOATS),
    ("reduce3", "ManhattanDistance", FLOATS),
]


def draw_shape(rng: random.Random, size: int) -> list[int]:
    shape: list[int] = []
    for _ in range(rng.randint(0, 5)):
        extent = rng.choice([2, 3, rng.choice([5, 7, 13, 31, 101, 997]), 2 ** rng.randint(2, 10), rng.randint(4, 300)])
        if math.prod(shape) * extent * 2 <= size:
            shape.append(extent)
    shape.append(max(2, size // math.prod(shape)))
    rng.shuffle(shape)
    return shape


def draw_view(rng: random.Random, machine: Machine, shape: list[int], dtype: torch.dtype) -> torch.Tensor:
    order = list(range(len(shape)))
    if rng.random() < 0.4:
        rng.shuffle(order)
    extents = [shape[axis] for axis in order]
    cuts = [slice(None)] * len(shape)
    if rng.random() < 0.3:
        axis, (start, step) = rng.randrange(len(shape)), rng.choice([(1, 1), (0, 2)])
        cuts[axis] = slice(start, None, step)
        extents[axis] = start + step * extents[axis]
    return machine.random(extents, dtype)[tuple(cuts)].permute([order.index(axis) for axis in range(len(shape))])


def draw_case(rng: random.Random, machine: Machine, least: int, most: int) -> Case:
    family, op, types = rng.choice(OPS)
    name = rng.choice(types)
    dtype = TYPES[name][0]
    shape = draw_shape(rng, round(math.exp(rng.uniform(math.log(least), math.log(most)))))
    inputs = [draw_view(rng, machine, shape, dtype)]
    dimensions = sorted(
        rng.sample(range(len(shape)), 1 if family in ("is_max", "softmax") else rng.randint(1, len(shape)))
    )
    if family == "scalar":
        inputs.append(torch.tensor(2, dtype=dtype))
    elif family == "broadcast":
        inputs.append(machine.random([shape[axis] for axis in dimensions], dtype))
    elif family.startswith("pairwise") or family == "reduce3":
        inputs.append(draw_view(rng, machine, shape, dtype))
    if family.startswith(("scalar", "pairwise", "transform")):
        dimensions = []
    result = {"pairwise_bool": "bool", "index_reduce": "i64", "transform_any": rng.choice([name, "f32"])}.get(
        family, name
    )
    # Repeated in place, these two keep their values finite.
    in_place = family == "scalar" and op != "Multiply" and rng.random() < 0.3
    z = inputs[0] if in_place else machine.empty(output_shape(family, inputs[0], dimensions), TYPES[result][0])
    strides = " ".join(str(list(tensor.stride())) for tensor in inputs if tensor.dim())
    title = f"{family} {op} {name}>{result} {shape} strides {strides} along {dimensions}{' in place' * in_place}"
    return Case(title, family, Request(family, op, inputs, [z], dimensions))


def random_cases(seed: int, count: int, machine: Machine, least: int, most: int) -> Iterator[Case]:
    """Case k depends only on seed + k, so one can be run again alone."""
    for index in range(seed, seed + count):
        case = draw_case(random.Random(index), machine, least, most)
        case.name = f"#{index} {case.name}"
        yield case
