"""tadpole's C interface, over PyTorch's tensors."""

import ctypes
import weakref
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

import torch

# By the names of workloads.tsv: PyTorch's type and libnd4j's code.
TYPES = {
    "bool": (torch.bool, 1),
    "f16": (torch.float16, 3),
    "bf16": (torch.bfloat16, 17),
    "f32": (torch.float32, 5),
    "f64": (torch.float64, 6),
    "i8": (torch.int8, 7),
    "i16": (torch.int16, 8),
    "i32": (torch.int32, 9),
    "i64": (torch.int64, 10),
    "u8": (torch.uint8, 11),
    "u16": (torch.uint16, 12),
    "u32": (torch.uint32, 13),
    "u64": (torch.uint64, 14),
}
CODES = dict(TYPES.values())


class Array(ctypes.Structure):
    _fields_ = (("data", ctypes.c_void_p), ("shapeInfo", ctypes.c_void_p), ("device", ctypes.c_int32))


class Call(ctypes.Structure):
    _fields_ = (
        *((name, ctypes.c_int32) for name in ("family", "opNum", "nInputs", "nOutputs", "nDimensions", "nParams")),
        *((name, ctypes.c_void_p) for name in ("inputs", "outputs", "dimensions", "params", "stream")),
    )


class OpInfo(ctypes.Structure):
    _fields_ = (
        ("family", ctypes.c_int32),
        ("opNum", ctypes.c_int32),
        *((name, ctypes.c_char_p) for name in ("familyName", "name", "types", "formula", "params", "accuracy")),
    )


Operand: TypeAlias = torch.Tensor | Array


@dataclass
class Request:
    family: str
    op: str
    inputs: Sequence[torch.Tensor]
    outputs: Sequence[torch.Tensor]
    dimensions: Sequence[int] = ()
    params: Sequence[float] = ()


class RefusedError(Exception):
    """tadpole returned an error."""


def c_list(element: Any, values: Sequence[Any]) -> Any:
    return (element * len(values))(*values)


class Engine:
    def __init__(self, build: Path) -> None:
        self.library = ctypes.CDLL(str(build / "libtadpole.so"))
        self.library.tadpole_last_error.restype = ctypes.c_char_p
        self.library.tadpole_get_isa.restype = ctypes.c_char_p
        self.library.tadpole_temporary.restype = Array
        self.rows: dict[tuple[str, str], OpInfo] = {}
        for row in range(self.library.tadpole_op_count()):
            info = OpInfo()
            self.check(self.library.tadpole_describe_op(row, ctypes.byref(info)))
            self.rows[info.familyName.decode(), info.name.decode()] = info

    def check(self, status: int) -> None:
        if status != 0:
            raise RefusedError(self.library.tadpole_last_error().decode())

    def end_workers(self) -> None:
        """While tadpole's workers exist, PyTorch's do not spin, which would slow its short calls."""
        self.library.tadpole_set_threads(1)
        self.library.tadpole_set_threads(0)

    def describe_cpu(self) -> str:
        return f"{self.library.tadpole_get_isa().decode()}, {self.library.tadpole_get_threads()} threads"

    def array(self, tensor: Operand, alive: list[Any]) -> Array:
        if isinstance(tensor, Array):
            return tensor
        words = (ctypes.c_int64 * (2 * tensor.dim() + 4))()
        alive += [tensor, words]
        extents, strides = c_list(ctypes.c_int64, tensor.shape), c_list(ctypes.c_int64, tensor.stride())
        self.check(self.library.tadpole_make_shape_info(CODES[tensor.dtype], tensor.dim(), extents, strides, words))
        return Array(tensor.data_ptr(), ctypes.addressof(words), tensor.get_device() + 1)

    def call(self, request: Request, alive: list[Any]) -> Call:
        """`alive` receives what the call points to."""
        row = self.rows[request.family, request.op]
        lists = (
            c_list(Array, [self.array(tensor, alive) for tensor in request.inputs]),
            c_list(Array, [self.array(tensor, alive) for tensor in request.outputs]),
            c_list(ctypes.c_int64, request.dimensions),
            c_list(ctypes.c_double, request.params),
        )
        alive += lists
        return Call(row.family, row.opNum, *map(len, lists), *map(ctypes.addressof, lists), None)

    def bind(self, request: Request) -> Callable[[], None]:
        """Builds the call once, so that running it costs one foreign call."""
        alive: list[Any] = []
        return self.runner(self.library.tadpole_exec, (ctypes.byref(self.call(request, alive)),), alive)

    def runner(self, function: Any, arguments: tuple[Any, ...], alive: list[Any]) -> Callable[[], None]:
        def run(_alive: list[Any] = alive) -> None:
            if status := function(*arguments):
                self.check(status)

        return run


class ChainBuilder:
    """Lists the calls of a chain."""

    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        self.calls: list[Call] = []
        self.alive: list[Any] = []

    def call(
        self,
        family: str,
        op: str,
        inputs: Sequence[Any],
        output: Operand | None = None,
        dimensions: Sequence[int] = (),
        *,
        params: Sequence[float] = (),
        dtype: torch.dtype | None = None,
    ) -> Operand:
        """With no output, it writes a new temporary."""
        if output is None:
            output = self.engine.library.tadpole_temporary(ctypes.c_ssize_t(len(self.calls)), CODES.get(dtype, 0))
        outputs: list[Any] = [output]
        self.calls.append(self.engine.call(Request(family, op, inputs, outputs, dimensions, params), self.alive))
        return output

    def scalar(self, op: str, x: Operand, y: float, output: Operand | None = None) -> Operand:
        return self.call("scalar", op, [x, torch.tensor(y, dtype=torch.float64)], output)

    def bind(self) -> Callable[[], None]:
        library, chain = self.engine.library, ctypes.c_void_p()
        self.engine.check(library.tadpole_chain_create(c_list(Call, self.calls), len(self.calls), ctypes.byref(chain)))
        run = self.engine.runner(library.tadpole_chain_run, (chain, None), self.alive)
        weakref.finalize(run, library.tadpole_chain_free, chain)
        return run
