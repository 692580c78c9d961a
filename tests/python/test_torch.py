"""DLPack against PyTorch 2.9 or later, in one process. TADPOLE_TEST_DEVICE=cuda puts the tensors on a GPU."""

import gc
import itertools
import os
import unittest
from typing import Any

import torch

from binding import OPTIONS, Exported, Imported, RefusedError, run

DEVICE = torch.device(os.environ.get("TADPOLE_TEST_DEVICE", "cpu"))
ON_GPU = DEVICE.type == "cuda"


def draw(*shape: int) -> Any:
    return torch.randint(0, 100, shape, generator=torch.Generator().manual_seed(1))


class TorchTest(unittest.TestCase):
    def test_every_type_and_layout_goes_both_ways(self) -> None:
        for name, versioned in itertools.product(OPTIONS, (True, False)):
            base = (draw(4, 5, 6) % (2 if name == "bool" else 100)).to(getattr(torch, name)).to(DEVICE)
            for x in (
                base,
                base.permute(2, 0, 1),
                base[1:, ::2, 3],
                base[2, 3, 4],
                base[:, :0],
                base[0].expand(3, 5, 6),
            ):
                with self.subTest(dtype=name, versioned=versioned, shape=x.shape, strides=x.stride()):
                    imported = Imported(x, versioned)
                    self.assertEqual((imported.options & ~8, imported.device), (OPTIONS[name], int(ON_GPU)))
                    z = torch.full(x.shape, -1.0, device=DEVICE)
                    run("execTransformAny", "transform_any", "Assign", imported, Imported(z, versioned))
                    self.assertEqual(z.tolist(), x.tolist())
                    back = torch.from_dlpack(Exported(imported, versioned))
                    self.assertEqual((back.dtype, back.device, back.shape), (x.dtype, x.device, x.shape))
                    self.assertEqual((back.data_ptr(), back.tolist()), (x.data_ptr(), x.tolist()))

    def test_large_ops_take_turns_with_torch(self) -> None:
        """Both use their threads, or on a GPU one side stream that nothing waits for in between."""
        wanted = draw(2000, 1500).float()
        stream = torch.cuda.Stream() if ON_GPU else None
        handle = stream.cuda_stream if stream else 0
        protocol: dict[str, Any] = {"stream": handle} if stream else {}
        with torch.cuda.stream(stream):
            x = wanted.to(DEVICE, copy=True)
            marks = torch.empty_like(x, dtype=torch.bool)
            imported = Imported(x, **protocol)
            for _ in range(10):
                run("execScalar", "scalar", "Add", imported, Imported(torch.tensor(3.0)), imported, stream=handle)
                x.neg_()
                wanted = -(wanted + 3)
            run("execIsMax", "is_max", "IndexMax", imported, Imported(marks, **protocol), dimensions=[1], stream=handle)
            self.assertTrue(torch.equal(x.cpu(), wanted))
            self.assertTrue(torch.equal(marks.cpu().nonzero()[:, 1], wanted.argmax(1)))

    def test_a_tensor_outlives_its_source(self) -> None:
        back = torch.from_dlpack(Exported(Imported(torch.arange(1000, device=DEVICE))))
        gc.collect()
        reused = [torch.zeros(1000, dtype=torch.int64, device=DEVICE) for _ in range(8)]
        self.assertEqual((back + sum(reused)).tolist(), list(range(1000)))

    def test_other_types_are_refused(self) -> None:
        for dtype in (torch.complex64, torch.float8_e5m2):
            with self.assertRaisesRegex(RefusedError, "none of the common types"):
                Imported(torch.empty(2, dtype=dtype, device=DEVICE))

    @unittest.skipUnless(ON_GPU, "needs a GPU")
    def test_gpu_memory_is_released_and_pinned_memory_is_the_hosts(self) -> None:
        gc.collect()
        before = torch.cuda.memory_allocated()
        back = torch.from_dlpack(Exported(Imported(torch.ones(1 << 20, device=DEVICE))))
        self.assertEqual(torch.cuda.memory_allocated(), before + (4 << 20))
        del back
        self.assertEqual(torch.cuda.memory_allocated(), before)
        self.assertEqual(Imported(torch.ones(3).pin_memory()).device, 0)


if __name__ == "__main__":
    unittest.main()
