"""The device under test: its memory, its clock and its memory ceiling."""

import ctypes
import math
import statistics
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch

Run = Callable[[], object]


class Machine:
    def __init__(self, device: str, build: Path) -> None:
        self.device = device
        self.on_gpu = device == "cuda"
        size = 1 << (30 if self.on_gpu else 28)
        source, target = self.random((size,), torch.uint8), self.empty((size,), torch.uint8)
        if self.on_gpu:
            self.copy_rate = self.read_rate = 2 * size / self.time(lambda: target.copy_(source))
        else:
            floor = ctypes.CDLL(str(build / "libtadpole_floor.so"))
            start, end = ctypes.c_void_p(source.data_ptr()), ctypes.c_void_p(target.data_ptr())
            self.read_rate = size / self.time(lambda: floor.floorRead(start, ctypes.c_int64(size)), 0.5)
            self.copy_rate = 2 * size / self.time(lambda: floor.floorCopy(start, end, ctypes.c_int64(size)), 0.5)

    def describe(self) -> str:
        if self.on_gpu:
            return f"{torch.cuda.get_device_name()}, copy {self.copy_rate / 1e9:.0f} GB/s"
        name = next(line for line in Path("/proc/cpuinfo").read_text().splitlines() if "model name" in line)
        return f"{name.split(': ')[1]}, read {self.read_rate / 1e9:.1f} GB/s, copy {self.copy_rate / 1e9:.1f} GB/s"

    def empty(self, shape: Sequence[int], dtype: torch.dtype) -> torch.Tensor:
        if self.on_gpu:
            return torch.empty(tuple(shape), dtype=dtype, device="cuda")
        # NumPy asks for huge pages, and every library then works on the same memory.
        size = math.prod(shape) * dtype.itemsize
        memory = np.zeros(size + 64, np.uint8)
        start = -memory.ctypes.data % 64
        return torch.from_numpy(memory[start : start + size]).view(dtype).view(tuple(shape))

    def random(self, shape: Sequence[int], dtype: torch.dtype) -> torch.Tensor:
        """In (0, 1), or 0 to 99 for integers."""
        values = torch.rand(tuple(shape), device=self.device)
        if dtype == torch.bool:
            values = values.round_()
        else:
            values = values.mul_(0.99).add_(0.005) if dtype.is_floating_point else values.mul_(99.9)
        return self.empty(shape, dtype).copy_(values)

    def array_module(self) -> Any:
        """NumPy, or CuPy on a GPU."""
        if not self.on_gpu:
            return np
        import cupy

        return cupy

    def as_array(self, tensor: torch.Tensor) -> Any:
        """The same memory. Raises TypeError for a type that NumPy lacks."""
        if tensor.dtype == torch.bfloat16:
            raise TypeError("no bfloat16")
        return self.array_module().from_dlpack(tensor) if self.on_gpu else tensor.numpy()

    def floor(self, inputs: Sequence[torch.Tensor], outputs: Sequence[torch.Tensor]) -> float:
        """The seconds that moving each operand once must take."""
        read, written = sum(map(least_bytes, inputs)), sum(map(least_bytes, outputs))
        return max(read / self.read_rate, (read + written) / self.copy_rate)

    def wait(self) -> None:
        if self.on_gpu:
            torch.cuda.synchronize()

    def time_batch(self, run: Run, repeats: int) -> float:
        if self.on_gpu:
            begin, end = torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True)
            run()  # keeps the GPU busy while the first timed launch is on its way
            begin.record()
            for _ in range(repeats):
                run()
            end.record()
            end.synchronize()
            return begin.elapsed_time(end) / 1e3 / repeats
        start = time.perf_counter()
        for _ in range(repeats):
            run()
        return (time.perf_counter() - start) / repeats

    def time(self, run: Run, budget: float = 0.1, rival: float = math.inf) -> float:
        """The median seconds of a call. One that is far slower than `rival` is timed only once after its warm-up."""
        run()
        first = self.time_batch(run, 1)
        if first > 3 * rival and first > 2e-3:
            return first
        repeats = max(1, round(1e-3 / first))
        batches = round((budget / 10 if self.on_gpu else budget) / (first * repeats))
        return statistics.median(self.time_batch(run, repeats) for _ in range(max(3, batches)))


def least_bytes(tensor: torch.Tensor) -> int:
    """Gaps under 32 bytes count too, since memory moves no smaller pieces."""
    size = tensor.element_size()
    run, runs = size, 1
    for stride, extent in sorted(zip(tensor.stride(), tensor.shape, strict=True)):
        if runs == 1 and stride * size - run < 32:
            run += stride * size * (extent - 1)
        else:
            runs *= extent
    return run * runs
