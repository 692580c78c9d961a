"""Chains of ops, beside PyTorch's best eager idiom and torch.compile."""

import math
import re
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

import torch
from torch import Tensor

from .cases import Timing, fastest, require_close, time_ours, widened
from .engine import ChainBuilder, Engine
from .machine import Machine, Run


@dataclass
class Pipeline:
    inputs: Sequence[Tensor]
    outputs: Sequence[Tensor]
    # From the inputs to the outputs. In float64 it checks our results, and torch.compile compiles it.
    definition: Callable[..., Sequence[Tensor]]
    eager: Sequence[Run]
    read_again: Sequence[Tensor] = field(default_factory=tuple)


def adam(n: int, machine: Machine, chain: ChainBuilder) -> Pipeline:
    w, g, m, v, t = (machine.random((n // 4,), torch.float32) for _ in range(5))
    rate, beta1, beta2, eps = 1e-3, 0.9, 0.999, 1e-8
    chain.call("pairwise", "Axpy", [g, chain.scalar("Multiply", m, beta1)], m, params=[1 - beta1])
    squares = chain.call("transform_same", "Square", [g])
    chain.call("pairwise", "Axpy", [squares, chain.scalar("Multiply", v, beta2)], v, params=[1 - beta2])
    size = chain.scalar("Add", chain.call("transform_float", "Sqrt", [v]), eps)
    chain.call("pairwise", "Axpy", [chain.call("pairwise", "Divide", [m, size]), w], w, params=[-rate])

    def definition(w: Tensor, g: Tensor, m: Tensor, v: Tensor) -> Sequence[Tensor]:
        m, v = beta1 * m + (1 - beta1) * g, beta2 * v + (1 - beta2) * g * g
        return w - rate * m / (v.sqrt() + eps), m, v

    def in_place() -> None:
        m.lerp_(g, 1 - beta1)
        v.mul_(beta2).addcmul_(g, g, value=1 - beta2)
        w.addcdiv_(m, torch.sqrt(v, out=t).add_(eps), value=-rate)

    steps = [torch.tensor(1e6, device=w.device)]
    settings = {"lr": rate, "beta1": beta1, "beta2": beta2, "weight_decay": 0.0, "eps": eps}
    built_in = partial(torch._fused_adam_, [w], [g], [m], [v], [], steps, amsgrad=False, maximize=False, **settings)
    return Pipeline([w, g, m, v], [w, m, v], definition, [in_place, built_in])


def image(n: int, machine: Machine, chain: ChainBuilder) -> Pipeline:
    x = machine.random((max(n // 150528, 1), 224, 224, 3), torch.uint8).permute(0, 3, 1, 2)
    mean, deviation = machine.random((3, 1, 1), torch.float32), machine.random((3, 1, 1), torch.float32).add_(1)
    z = machine.empty(x.shape, torch.float32)
    scaled = chain.scalar("Divide", chain.call("transform_any", "Assign", [x], dtype=torch.float32), 255)
    chain.call("broadcast", "Divide", [chain.call("broadcast", "Subtract", [scaled, mean]), deviation], z)
    scale, shift = 1 / (255 * deviation), -mean / deviation
    eager = [
        lambda: z.copy_(x).div_(255).sub_(mean).div_(deviation),
        lambda: torch.addcmul(shift, z.copy_(x), scale, out=z),
    ]
    return Pipeline([x, mean, deviation], [z], lambda x, mean, d: [(x.to(mean.dtype) / 255 - mean) / d], eager)


def standardise(n: int, machine: Machine, chain: ChainBuilder) -> Pipeline:
    x, z = machine.random((n // 128, 128), torch.float32), machine.empty((n // 128, 128), torch.float32)
    centred = chain.call("broadcast", "Subtract", [x, chain.call("reduce_float", "Mean", [x], dimensions=[0])])
    deviation = chain.call("summary_stats", "SummaryStatsStandardDeviation", [x], dimensions=[0])
    chain.call("broadcast", "Divide", [centred, deviation], z)

    def both_at_once() -> None:
        deviation, mean = torch.std_mean(x, 0)
        torch.addcmul(-mean / deviation, x, 1 / deviation, out=z)

    def by_norm() -> None:
        torch.sub(x, x.mean(0), out=z).div_(torch.linalg.vector_norm(z, dim=0) / math.sqrt(len(x) - 1))

    def by_batch_norm() -> Tensor:
        return torch.nn.functional.batch_norm(x, None, None, training=True, eps=1e-30)

    return Pipeline([x], [z], lambda x: [(x - x.mean(0)) / x.std(0)], [both_at_once, by_norm, by_batch_norm], [x])


def softmax_loss(n: int, machine: Machine, chain: ChainBuilder) -> Pipeline:
    x, labels, t = (machine.random((n // 1000, 1000), torch.float32) for _ in range(3))
    z = machine.empty((n // 1000,), torch.float32)
    shares = chain.call("softmax", "SoftMax", [x], dimensions=[1])
    clipped = chain.call("transform_same", "ClipByValue", [shares], params=[1e-7, 1])
    terms = chain.call("pairwise", "Multiply", [chain.call("transform_strict", "Log", [clipped]), labels])
    chain.call("reduce_same", "Sum", [terms], z, dimensions=[1])
    eager = [
        lambda: torch.sum(torch.softmax(x, 1, out=t).clamp_(1e-7, 1).log_().mul_(labels), 1, out=z),
        lambda: torch.sum(torch.log_softmax(x, 1, out=t).clamp_(math.log(1e-7), 0).mul_(labels), 1, out=z),
    ]
    return Pipeline([x, labels], [z], lambda x, y: [(x.softmax(1).clamp(1e-7, 1).log() * y).sum(1)], eager)


def face_match(n: int, machine: Machine, chain: ChainBuilder) -> Pipeline:
    x, t = (machine.random((n // 512, 512), torch.float64).mul_(0.12) for _ in range(2))
    query, z = machine.random((512,), torch.float64).mul_(0.12), machine.empty((n // 512,), torch.float64)
    distance = chain.call("reduce_float", "Norm2", [chain.call("broadcast", "Subtract", [x, query])], dimensions=[1])
    margin = chain.scalar("Multiply", chain.scalar("ReverseSubtract", distance, 1.1), 5)
    chain.scalar("Divide", chain.scalar("Add", chain.call("transform_strict", "Tanh", [margin]), 1), 2, z)

    def score(distance: Tensor) -> Tensor:
        return (torch.tanh((1.1 - distance) * 5) + 1) / 2

    eager = [
        lambda: score(torch.linalg.vector_norm(torch.sub(x, query, out=t), dim=1)),
        lambda: score(torch.cdist(x, query[None], compute_mode="donot_use_mm_for_euclid_dist")),
    ]
    return Pipeline([x, query], [z], lambda x, q: [score(torch.linalg.vector_norm(x - q, dim=1))], eager)


def masked_pool(n: int, machine: Machine, chain: ChainBuilder) -> Pipeline:
    batch = max(n // 51200, 1)
    x, t = (machine.random((batch, 256, 200), torch.float32) for _ in range(2))
    mask, z = machine.random((batch, 200), torch.float32).round_(), machine.empty((batch, 256), torch.float32)
    masked = chain.call("broadcast", "Multiply", [x, mask], dimensions=[0, 2])
    pooled = chain.call("reduce_same", "Sum", [masked], dimensions=[2])
    chain.call("broadcast", "Divide", [pooled, chain.call("reduce_same", "Sum", [mask], dimensions=[1])], z, [0])
    eager = [
        lambda: torch.sum(torch.mul(x, mask[:, None], out=t), 2, out=z).div_(mask.sum(1, keepdim=True)),
        lambda: torch.bmm(x, mask[:, :, None], out=z[:, :, None]).div_(mask.sum(1)[:, None, None]),
    ]
    return Pipeline([x, mask], [z], lambda x, m: [(x * m[:, None]).sum(2) / m.sum(1, keepdim=True)], eager)


def cg_update(n: int, machine: Machine, chain: ChainBuilder) -> Pipeline:
    x, p, r, w, mass, t = (machine.random((n // 4,), torch.float64) for _ in range(6))
    total, a = machine.empty((), torch.float64), 1e-3
    chain.call("pairwise", "Axpy", [p, x], x, params=[a])
    chain.call("pairwise", "Axpy", [w, r], r, params=[-a])
    chain.call("reduce3", "Dot", [chain.call("pairwise", "Multiply", [r, mass]), r], total)

    def definition(x: Tensor, p: Tensor, r: Tensor, w: Tensor, mass: Tensor) -> Sequence[Tensor]:
        r = r - a * w
        return x + a * p, r, (r * mass * r).sum()

    def eager() -> None:
        x.add_(p, alpha=a)
        torch.dot(torch.mul(r.sub_(w, alpha=a), mass, out=t), r, out=total)

    return Pipeline([x, p, r, w, mass], [x, r, total], definition, [eager])


def topology(n: int, machine: Machine, chain: ChainBuilder) -> Pipeline:
    x, mass, z, t = (machine.random((n // 2,), torch.float64) for _ in range(4))
    volume = machine.empty((), torch.float64)
    beta, eta, low, high, q = 8.0, 0.5, 0.1, 10.0, 2.0
    projected = chain.call("field", "Heaviside", [x], params=[beta, eta])
    chain.call("reduce3", "Dot", [projected, mass], volume)
    chain.call("field", "RampConvexDown", [projected], z, params=[low, high, q])
    offset = math.tanh(beta * eta)
    scale = 1 / (offset + math.tanh(beta * (1 - eta)))

    def definition(x: Tensor, mass: Tensor) -> Sequence[Tensor]:
        h = (offset + torch.tanh(beta * (x - eta))) * scale
        return low + (high - low) * h / (1 + q * (1 - h)), (h * mass).sum()

    def number(value: float) -> Tensor:
        return torch.tensor(value, dtype=torch.float64, device=x.device)

    shift, base, pole, least = map(number, (-beta * eta, offset * scale, 1 + q, low))

    def eager() -> None:
        torch.add(base, torch.add(shift, x, alpha=beta, out=t).tanh_(), alpha=scale, out=t)
        torch.dot(t, mass, out=volume)
        torch.addcdiv(least, t, torch.add(pole, t, alpha=-q, out=z), value=high - low, out=z)

    return Pipeline([x, mass], [z, volume], definition, [eager])


PIPELINES = (adam, image, standardise, softmax_loss, face_match, masked_pool, cg_update, topology)


def chosen_pipelines(only: str) -> list[Callable[[int, Machine, ChainBuilder], Pipeline]]:
    return [make for make in PIPELINES if re.search(only, make.__name__)]


def first_seconds(machine: Machine, make: Callable[[], Run]) -> tuple[Run, float]:
    """Gives what `make` returns, and the time to make it and to run it once."""
    machine.wait()
    start = time.perf_counter()
    run = make()
    run()
    machine.wait()
    return run, time.perf_counter() - start


def compile_pipeline(pipeline: Pipeline) -> Run:
    def into_outputs(inputs: Sequence[Tensor], outputs: Sequence[Tensor]) -> None:
        for output, result in zip(outputs, pipeline.definition(*inputs), strict=True):
            output.copy_(result)

    return partial(torch.compile(into_outputs, dynamic=False), pipeline.inputs, pipeline.outputs)


def pipelines(engine: Engine, machine: Machine, n: int, only: str, *, peers: bool, compiled: bool) -> Iterator[Timing]:
    for make in chosen_pipelines(only):
        chain = ChainBuilder(engine)
        pipeline = make(n, machine, chain)
        expected = pipeline.definition(*map(widened, pipeline.inputs))
        ours, first = first_seconds(machine, chain.bind)
        require_close(make.__name__, pipeline.outputs, expected)
        del expected
        timing = Timing(
            make.__name__,
            "pipelines",
            time_ours(engine, machine, ours, 0.3),
            machine.floor([*pipeline.inputs, *pipeline.read_again], pipeline.outputs),
            {"torch": fastest(machine, pipeline.eager, math.inf) if peers else math.nan},
        )
        if compiled:
            torch.compiler.reset()
            theirs, their_first = first_seconds(machine, partial(compile_pipeline, pipeline))
            timing.compiled = machine.time(theirs)
            timing.remark = f"first run {first * 1e3:.1f} ms, against {their_first * 1e3:.0f}"
        yield timing
