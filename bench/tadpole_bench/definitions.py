"""The benchmarked ops as PyTorch expressions. In float64 they check our results, and torch.compile compiles them."""

from collections.abc import Callable, Sequence
from typing import Any

import torch
import torch.nn.functional as functional

# Takes the inputs, the dimensions and the params. Gives the output, or a tuple of them.
Definition = Callable[[Sequence[Any], Sequence[int], Sequence[float]], Any]


def flatten_tads(x: torch.Tensor, dims: Sequence[int]) -> torch.Tensor:
    """The TADs along the last axis."""
    return x.movedim(tuple(dims), tuple(range(-len(dims), 0))).flatten(-len(dims))


def index_max(x: torch.Tensor, dims: Sequence[int]) -> torch.Tensor:
    return x.argmax() if len(dims) == x.dim() else flatten_tads(x, dims).argmax(-1)


def is_max(x: torch.Tensor, dims: Sequence[int]) -> torch.Tensor:
    (axis,) = dims
    positions = torch.arange(x.shape[axis], device=x.device).view([-1 if k == axis else 1 for k in range(x.dim())])
    return positions == x.argmax(axis, keepdim=True)


def divide(x: torch.Tensor, y: Any) -> torch.Tensor:
    return x / y if x.is_floating_point() else torch.div(x, y, rounding_mode="trunc")


def unary(function: Callable[[Any], Any]) -> Definition:
    return lambda v, _d, _p: function(v[0])


def binary(function: Callable[[Any, Any], Any]) -> Definition:
    return lambda v, _d, _p: function(v[0], v[1])


DEFINITIONS: dict[str, Definition] = {
    "Add": binary(torch.add),
    "Subtract": binary(torch.sub),
    "Multiply": binary(torch.mul),
    "Divide": binary(divide),
    "Pow": binary(torch.pow),
    "MaxPairwise": binary(lambda x, y: x.clamp(min=y)),
    "GreaterThan": binary(torch.gt),
    "Assign": unary(lambda x: x),
    "Abs": unary(torch.abs),
    "Sqrt": unary(torch.sqrt),
    "Exp": unary(torch.exp),
    "Log": unary(torch.log),
    "Tanh": unary(torch.tanh),
    "Sigmoid": unary(torch.sigmoid),
    "SoftPlus": unary(functional.softplus),
    "Mish": unary(functional.mish),
    "Sum": lambda v, d, _p: v[0].sum(d),
    "Mean": lambda v, d, _p: v[0].mean(d),
    "Max": lambda v, d, _p: v[0].amax(d),
    "Norm2": lambda v, d, _p: torch.linalg.vector_norm(v[0], dim=d),
    "SummaryStatsVariance": lambda v, d, _p: v[0].var(d),
    "IndexMax": lambda v, d, _p: index_max(v[0], d),
    "IsMax": lambda v, d, _p: is_max(v[0], d),
    "SoftMax": lambda v, d, _p: v[0].softmax(d[0]),
    "Dot": lambda v, d, _p: (v[0] * v[1]).sum(d),
    "EuclideanDistance": lambda v, d, _p: torch.linalg.vector_norm(v[0] - v[1], dim=d),
    "ManhattanDistance": lambda v, d, _p: (v[0] - v[1]).abs().sum(d),
    "CosineSimilarity": lambda v, d, _p: (v[0] * v[1]).sum(d) / (v[0].square().sum(d) * v[1].square().sum(d)).sqrt(),
    "Axpy": lambda v, _d, p: p[0] * v[0] + v[1],
    "RampConvexDown": lambda v, _d, p: p[0] + (p[1] - p[0]) * v[0] / (1 + p[2] * (1 - v[0])),
    "RampConvexUpBackward": lambda v, _d, p: v[0] * ((p[1] - p[0]) * p[2] * (1 + p[2])) / (v[1] + p[2]) ** 2,
    "OpAdd2Col": lambda v, _d, _p: tuple(v[k] + v[3 + k] * v[6] for k in range(3)),
}
