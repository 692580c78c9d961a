"""DLPack and .npy files against NumPy 2.1 or later."""

import itertools
import os
import tempfile
import unittest
import weakref
from collections.abc import Iterator
from ctypes import byref
from pathlib import Path
from typing import Any

import numpy as np

from binding import OPTIONS, READ_ONLY, Exported, Imported, Loaded, RefusedError, call, library, run

TYPES = [name for name in OPTIONS if name != "bfloat16"]


def layouts(dtype: Any) -> Iterator[Any]:
    """Arrays of random bits, which include NaNs and the ends of each type."""
    bits = np.random.default_rng(1).integers(0, 2 if dtype == "bool" else 256, 120 * np.dtype(dtype).itemsize, np.uint8)
    base = bits.view(dtype).reshape(4, 5, 6)
    yield from (base, base.T, base.transpose(1, 2, 0), base[1:, ::2, 3], base[::-1, :, ::-2])
    yield from (base[2, 3, 4, ...], base[:, :0], base[:0, 0, 0], base.reshape((1,) * 30 + (10, 12)))


def assert_same(actual: Any, wanted: Any) -> None:
    np.testing.assert_array_equal(actual, wanted, strict=True)


class DLPackTest(unittest.TestCase):
    def test_tadpole_reads_every_type_and_layout(self) -> None:
        for dtype, versioned in itertools.product(TYPES, (True, False)):
            for x in layouts(dtype):
                with self.subTest(dtype=dtype, versioned=versioned, shape=x.shape, strides=x.strides):
                    imported = Imported(x, versioned)
                    self.assertEqual(imported.options & ~8, OPTIONS[dtype])
                    z = np.zeros(x.shape, dtype)
                    run("execTransformAny", "transform_any", "Assign", imported, Imported(z, versioned))
                    assert_same(z, x)

    def test_numpy_gets_the_same_memory_back(self) -> None:
        for dtype, versioned in itertools.product(TYPES, (True, False)):
            for x in layouts(dtype):
                with self.subTest(dtype=dtype, versioned=versioned, shape=x.shape, strides=x.strides):
                    back = np.from_dlpack(Exported(Imported(x, versioned), versioned))
                    assert_same(back, x)
                    self.assertEqual(np.shares_memory(back, x), x.size > 0)

    def test_ops_write_into_numpy_views(self) -> None:
        x = np.array([[1, 2, 8], [8, 0, 8]], np.float32)
        marks = np.ones((3, 2), bool)
        run("execScalar", "scalar", "Multiply", Imported(x[:, 1:]), Imported(np.array(0.5)), Imported(x[:, 1:]))
        run("execIsMax", "is_max", "IndexMax", Imported(x), Imported(marks.T), dimensions=[1])
        self.assertEqual(x.tolist(), [[1, 1, 4], [8, 0, 4]])
        self.assertEqual(marks.T.tolist(), [[0, 0, 1], [1, 0, 0]])

    def test_memory_lives_as_long_as_its_last_user(self) -> None:
        for versioned in (True, False):
            x = np.arange(5)
            alive = weakref.ref(x)
            back = np.from_dlpack(Exported(Imported(x, versioned), versioned))
            del x
            self.assertIsNotNone(alive())
            del back
            self.assertIsNone(alive())

    def test_read_only_is_kept_both_ways(self) -> None:
        x = np.broadcast_to(np.arange(3), (2, 3))
        with self.assertRaisesRegex(RefusedError, "read-only"):
            Imported(x)
        back = np.from_dlpack(Exported(Imported(x, access=READ_ONLY), access=READ_ONLY))
        assert_same(back, x)
        self.assertFalse(back.flags.writeable)

    def test_other_types_are_refused(self) -> None:
        with self.assertRaisesRegex(RefusedError, "code 5, 64 bits"):
            Imported(np.zeros(2, np.complex64))


class NpyTest(unittest.TestCase):
    def setUp(self) -> None:
        self.path = Path(self.enterContext(tempfile.TemporaryDirectory())) / "größe 1.npy"

    def tearDown(self) -> None:
        self.assertEqual(library.tadpole_host_bytes_in_use(), 0)

    def write(self, x: Any, version: int = 1) -> None:
        with self.path.open("wb") as file:
            np.lib.format.write_array(file, x, (version, 0))

    def load(self) -> Any:
        return np.from_dlpack(Exported(Loaded(self.path)))

    def test_every_file_of_a_common_type_loads(self) -> None:
        for dtype, version, byte_order in itertools.product(TYPES, (1, 2, 3), "<>"):
            for x in layouts(dtype):
                with self.subTest(dtype=dtype, version=version, byte_order=byte_order, strides=x.strides):
                    self.write(x.astype(x.dtype.newbyteorder(byte_order)), version)
                    self.assertEqual(self.load().tobytes(), x.tobytes())
                    assert_same(self.load(), x)

    def test_a_memory_map_and_the_first_of_two_arrays_load(self) -> None:
        mapped = np.lib.format.open_memmap(self.path, "w+", np.int16, (2, 3), fortran_order=True)
        mapped[:] = [[1, 2, 3], [4, 5, 6]]
        mapped.flush()
        with self.path.open("ab") as file:
            np.save(file, np.ones(7))
        self.assertEqual(self.load().tolist(), [[1, 2, 3], [4, 5, 6]])

    def test_numpy_loads_what_tadpole_saves(self) -> None:
        for dtype in TYPES:
            for x in layouts(dtype):
                with self.subTest(dtype=dtype, shape=x.shape, strides=x.strides):
                    call("save_npy", os.fsencode(self.path), byref(Imported(x)), None)
                    assert_same(np.load(self.path), x)

    def test_other_files_are_refused_with_the_cause(self) -> None:
        others = [
            (np.zeros(2, code), f"dtype '.{code}") for code in ("c8", "c16", "f16", "U3", "S3", "V4", "O", "M8", "m8")
        ]
        others += [(np.zeros(2, [("größe", "f4"), ("π", "i2", 3)]), "structured"), (np.zeros((1,) * 33), "rank 33")]
        for x, cause in others:
            with self.subTest(cause=cause), self.assertRaisesRegex(RefusedError, cause):
                self.write(x, version=3)
                self.load()
