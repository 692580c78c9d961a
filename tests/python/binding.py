"""What the tests call of tadpole's C interface. The environment variable TADPOLE_LIBRARY names the library."""

import ctypes
import os
from collections.abc import Sequence
from ctypes import byref, c_char_p, c_int32, c_int64, c_void_p, py_object, pythonapi
from typing import Any

READ_WRITE, READ_ONLY = 0, 1
# libnd4j's options bits, by the names of NumPy's and PyTorch's types.
OPTIONS = {
    "bool": 524288,
    "float16": 4096,
    "bfloat16": 2048,
    "float32": 8192,
    "float64": 16384,
    "int8": 32768,
    "int16": 65536,
    "int32": 131072,
    "int64": 262144,
    "uint8": 8421376,
    "uint16": 8454144,
    "uint32": 8519680,
    "uint64": 8650752,
}
# A capsule keeps a pointer to its name, so the names must outlive it.
CAPSULE_NAMES = {True: b"dltensor_versioned", False: b"dltensor"}
USED_CAPSULE_NAMES = {versioned: b"used_" + name for versioned, name in CAPSULE_NAMES.items()}

library = ctypes.CDLL(os.environ["TADPOLE_LIBRARY"], ctypes.RTLD_GLOBAL)
library.tadpole_last_error.restype = c_char_p
library.tadpole_host_bytes_in_use.restype = c_int64
pythonapi.PyCapsule_GetPointer.restype = c_void_p
pythonapi.PyCapsule_New.restype = py_object


class RefusedError(Exception):
    """tadpole returned an error."""


def call(function: str, *arguments: Any) -> None:
    if getattr(library, f"tadpole_{function}")(*arguments) != 0:
        raise RefusedError(library.tadpole_last_error().decode())


class Array(ctypes.Structure):
    """A tadpole_array, with room for its shapeInfo."""

    _fields_ = (("data", c_void_p), ("shapeInfo", c_void_p), ("device", c_int32), ("words", c_int64 * 68))

    def __init__(self) -> None:
        super().__init__()
        self.shapeInfo = ctypes.addressof(self.words)

    @property
    def options(self) -> int:
        return int(self.words[2 * self.words[0] + 1])


class Options(ctypes.Structure):
    _fields_ = (
        ("dimensions", c_void_p),
        ("params", c_void_p),
        ("numDimensions", c_int32),
        ("numParams", c_int32),
        ("stream", c_void_p),
    )


class Imported(Array):
    """The memory of another library's array, as a consumer of DLPack takes it."""

    def __init__(self, source: Any, versioned: bool = True, access: int = READ_WRITE, **protocol: Any) -> None:
        super().__init__()
        capsule = py_object(source.__dlpack__(max_version=(1, 0) if versioned else None, **protocol))
        self.versioned = versioned
        self.tensor = c_void_p(pythonapi.PyCapsule_GetPointer(capsule, CAPSULE_NAMES[versioned]))
        pythonapi.PyCapsule_SetName(capsule, USED_CAPSULE_NAMES[versioned])
        if versioned:
            call("from_dlpack", self.tensor, access, byref(self), self.words)
        else:
            call("from_dlpack_unversioned", self.tensor, byref(self), self.words)

    def __del__(self) -> None:
        delete = library.tadpole_delete_dlpack if self.versioned else library.tadpole_delete_dlpack_unversioned
        delete(self.tensor)


class Exported:
    """A producer of DLPack over an array, which it keeps until the consumer deletes the tensor."""

    def __init__(self, array: Array, versioned: bool = True, access: int = READ_WRITE) -> None:
        self.array = array
        self.versioned = versioned
        self.access = access

    def __dlpack_device__(self) -> tuple[int, int]:
        return (1, 0) if self.array.device == 0 else (2, self.array.device - 1)

    def __dlpack__(self, **_: Any) -> Any:
        tensor = c_void_p()
        owner = py_object(self.array)
        if self.versioned:
            call("to_dlpack", byref(self.array), self.access, release, owner, byref(tensor))
        else:
            call("to_dlpack_unversioned", byref(self.array), release, owner, byref(tensor))
        pythonapi.Py_IncRef(owner)
        return pythonapi.PyCapsule_New(tensor, CAPSULE_NAMES[self.versioned], None)


@ctypes.CFUNCTYPE(None, c_void_p)
def release(owner: int) -> None:
    pythonapi.Py_DecRef(c_void_p(owner))


class Loaded(Array):
    """The array of a .npy file, in tadpole's own memory."""

    def __init__(self, path: os.PathLike[str]) -> None:
        super().__init__()
        call("load_npy", os.fsencode(path), byref(self), self.words)  # data is the first field

    def __del__(self) -> None:
        call("free", c_void_p(self.data), 0, None)


def run(entry: str, family: str, op: str, *operands: Array, dimensions: Sequence[int] = (), stream: int = 0) -> None:
    """Calls an entry point such as execScalar."""
    number = c_int32()
    call("find_op", family.encode(), op.encode(), byref(c_int32()), byref(number))
    axes = (c_int64 * len(dimensions))(*dimensions)
    options = Options(dimensions=ctypes.addressof(axes), numDimensions=len(axes), stream=stream)
    call(entry, number, *map(byref, operands), byref(options))
