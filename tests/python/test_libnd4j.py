"""tadpole and libnd4j 1.0.0-M2.1 in one process, both with global symbols. The loader must find libnd4jcpu.so."""

import ctypes
import unittest
from ctypes import c_int64, c_void_p
from typing import Any

import numpy as np

from binding import Imported, run

ND4J = ctypes.CDLL("libnd4jcpu.so", ctypes.RTLD_GLOBAL)
ND4J.dbCreateExternalDataBuffer.restype = c_void_p
FLOAT32 = 5
MULTIPLY = 2


def operand_of(x: Any, shape_info: Any) -> tuple[Any, ...]:
    """libnd4j takes a buffer, the shapeInfo, and its copy on a GPU."""
    buffer = ND4J.dbCreateExternalDataBuffer(c_int64(x.size), FLOAT32, c_void_p(x.ctypes.data), None)
    return c_void_p(buffer), shape_info, None


class Libnd4jTest(unittest.TestCase):
    def test_both_take_turns_on_one_array_and_one_shape_info(self) -> None:
        x = np.arange(1 << 21, dtype=np.float32).reshape(2048, 1024)
        wanted = x * 4**5
        two = np.array(2, np.float32)
        array, scalar = Imported(x), Imported(two)
        theirs = operand_of(x, array.words)
        for _ in range(5):
            run("execScalar", "scalar", "Multiply", array, scalar, array)
            ND4J.execScalar(None, MULTIPLY, *theirs, *theirs, *operand_of(two, scalar.words), None)
        self.assertEqual(ND4J.lastErrorCode(), 0)
        np.testing.assert_array_equal(x, wanted)
