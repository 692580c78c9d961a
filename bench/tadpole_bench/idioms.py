"""How each peer does each op into a given output. Where several ways are listed, the fastest counts."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import torch

from .definitions import flatten_tads


@dataclass
class Operands:
    """In one library's arrays. `m` is that library."""

    m: Any
    v: Sequence[Any]
    outputs: Sequence[Any]
    d: tuple[int, ...]
    p: Sequence[float]
    scratch: dict[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.x, self.y, self.z = self.v[0], self.v[-1], self.outputs[0]
        self.axis: Any = self.d[0] if len(self.d) == 1 else None
        if 1 < len(self.d) < self.x.ndim:
            self.axis = self.d  # only the libraries that can do this accept it

    @property
    def t(self) -> Any:
        """A temporary like x, allocated once."""
        if "t" not in self.scratch:
            self.scratch["t"] = self.m.empty_like(self.x)
        return self.scratch["t"]


Idiom = Callable[[Operands], object]


def unary(name: str) -> list[Idiom]:
    return [lambda o: getattr(o.m, name)(o.x, out=o.z)]


def binary(name: str) -> list[Idiom]:
    return [lambda o: getattr(o.m, name)(o.x, o.y, out=o.z)]


def reduction(name: str) -> list[Idiom]:
    return [lambda o: getattr(o.m, name)(o.x, axis=o.d, out=o.z)]


def matrix_axis(o: Operands) -> int:
    """For the idioms that use BLAS, which take a matrix along one axis."""
    if o.x.ndim != 2 or len(o.d) != 1:
        raise TypeError("no matrix")
    return o.d[0]


def rows(o: Operands) -> Any:
    return o.x if matrix_axis(o) == 1 else o.x.T


def ramp_down(o: Operands) -> None:
    low, high, q = o.p
    o.m.multiply(o.x, -q / (high - low), out=o.z)
    o.z += (1 + q) / (high - low)
    o.m.divide(o.x, o.z, out=o.z)
    o.z += low


def ramp_up_backward(o: Operands) -> None:
    low, high, q = o.p
    o.m.add(o.y, q, out=o.z)
    o.z *= o.z
    o.m.divide(o.x, o.z, out=o.z)
    o.z *= (high - low) * q * (1 + q)


def array_is_max(o: Operands) -> None:
    picked = o.m.argmax(o.x, axis=o.axis, keepdims=True)
    o.z.fill(0)
    o.m.put_along_axis(o.z, picked, 1, axis=o.axis)


def array_sigmoid(o: Operands) -> None:
    o.m.exp(o.m.negative(o.x, out=o.z), out=o.z)
    o.z += 1
    o.m.reciprocal(o.z, out=o.z)


def array_softplus(o: Operands) -> Any:
    return o.m.log1p(o.m.exp(o.x, out=o.z), out=o.z)


def array_softmax(o: Operands) -> None:
    o.m.exp(o.m.subtract(o.x, o.x.max(axis=o.d, keepdims=True), out=o.z), out=o.z)
    o.z /= o.z.sum(axis=o.d, keepdims=True)


def array_norms(o: Operands, values: Any) -> Any:
    matrix_axis(o)
    return o.m.sqrt(o.m.einsum("ij,ij->" + "ji"[o.d[0]], values, values), out=o.z)


def array_add2col(o: Operands) -> None:
    for k in range(3):
        o.m.add(o.v[k], o.m.multiply(o.v[3 + k], o.y, out=o.t), out=o.outputs[k])


SHARED: dict[str, list[Idiom]] = {
    "Add": binary("add"),
    "Subtract": binary("subtract"),
    "Multiply": binary("multiply"),
    "GreaterThan": binary("greater"),
    "Abs": unary("abs"),
    "Sqrt": unary("sqrt"),
    "Exp": unary("exp"),
    "Log": unary("log"),
    "Tanh": unary("tanh"),
    "Sum": reduction("sum"),
    "Mean": reduction("mean"),
    "Max": reduction("amax"),
    "Dot": [lambda o: o.m.dot(o.x, o.y, out=o.z)],
    "RampConvexDown": [ramp_down],
    "RampConvexUpBackward": [ramp_up_backward],
}

# NumPy and CuPy.
ARRAY: dict[str, list[Idiom]] = {
    **SHARED,
    "Divide": [lambda o: (o.m.divide if o.x.dtype.kind == "f" else o.m.floor_divide)(o.x, o.y, out=o.z)],
    "Pow": binary("power"),
    "MaxPairwise": binary("maximum"),
    "Assign": [lambda o: o.m.copyto(o.z, o.x, casting="unsafe")],
    "Sigmoid": [array_sigmoid],
    "SoftPlus": [array_softplus],
    "Mish": [lambda o: o.m.multiply(o.x, o.m.tanh(array_softplus(o), out=o.z), out=o.z)],
    "Norm2": [lambda o: o.m.sqrt(o.m.square(o.x, out=o.t).sum(axis=o.d), out=o.z), lambda o: array_norms(o, o.x)],
    "SummaryStatsVariance": [lambda o: o.m.var(o.x, axis=o.d, ddof=1, out=o.z)],
    "IndexMax": [lambda o: o.m.argmax(o.x, axis=o.axis, out=o.z)],
    "IsMax": [array_is_max],
    "SoftMax": [array_softmax],
    "EuclideanDistance": [lambda o: array_norms(o, o.m.subtract(o.x, o.y, out=o.t))],
    "ManhattanDistance": [lambda o: o.m.abs(o.m.subtract(o.x, o.y, out=o.t), out=o.t).sum(axis=o.d, out=o.z)],
    "CosineSimilarity": [
        lambda o: o.m.divide(rows(o) @ (o.y.ravel() / o.m.linalg.norm(o.y)), array_norms(o, o.x), out=o.z)
    ],
    "Axpy": [lambda o: o.m.add(o.m.multiply(o.x, o.p[0], out=o.z), o.y, out=o.z)],
    "OpAdd2Col": [array_add2col],
}


def torch_distance(o: Operands, order: int) -> Any:
    return torch.linalg.vector_norm(torch.sub(o.x, o.y, out=o.t), order, o.d, out=o.z)


def torch_index_max(o: Operands) -> Any:
    if len(o.d) == o.x.ndim:
        return torch.argmax(o.x, out=o.z)
    return torch.argmax(flatten_tads(o.x, o.d), -1, out=o.z)


TORCH: dict[str, list[Idiom]] = {
    **SHARED,
    "Divide": [lambda o: torch.div(o.x, o.y, rounding_mode=None if o.x.is_floating_point() else "trunc", out=o.z)],
    "Pow": binary("pow"),
    "MaxPairwise": [lambda o: torch.clamp(o.x, min=o.y, out=o.z), *binary("maximum")],
    "Assign": [lambda o: o.z.copy_(o.x)],
    "Sigmoid": unary("sigmoid"),
    "SoftPlus": [lambda o: torch.ops.aten.softplus.out(o.x, out=o.z), array_softplus],
    "Mish": [lambda o: torch.ops.aten.mish.out(o.x, out=o.z), *ARRAY["Mish"]],
    "Norm2": [lambda o: torch.linalg.vector_norm(o.x, dim=o.d, out=o.z)],
    "SummaryStatsVariance": [lambda o: torch.var(o.x, o.d, out=o.z)],
    "IndexMax": [torch_index_max, lambda o: torch.max(o.x, o.axis)],
    "IsMax": [
        lambda o: o.z.zero_().scatter_(o.axis, o.x.argmax(o.axis, keepdim=True), 1),
        lambda o: o.z.zero_().scatter_(o.axis, o.x.max(o.axis, keepdim=True).indices, 1),
    ],
    "SoftMax": [lambda o: torch.softmax(o.x, o.axis, out=o.z)],
    "EuclideanDistance": [
        lambda o: torch_distance(o, 2),
        lambda o: torch.cdist(rows(o), o.y.view(1, -1), compute_mode="donot_use_mm_for_euclid_dist"),
    ],
    "ManhattanDistance": [
        lambda o: torch_distance(o, 1),
        lambda o: torch.sum(torch.sub(o.x, o.y, out=o.t).abs_(), o.d, out=o.z),
    ],
    "CosineSimilarity": [
        lambda o: torch.mv(rows(o), o.y.ravel() / o.y.norm(), out=o.z).div_(torch.linalg.vector_norm(o.x, dim=o.d))
    ],
    "Axpy": [lambda o: torch.add(o.y, o.x, alpha=o.p[0], out=o.z)],
    "OpAdd2Col": [lambda o: [o.outputs[k].addcmul_(o.v[3 + k], o.y) for k in range(3)]],
}
