"""Times tadpole beside its peers and the memory floor. docs/performance.md explains the columns."""

import argparse
from collections.abc import Iterable
from pathlib import Path

import torch

from . import against, extras
from .cases import Timing, measure, print_summary, print_timing
from .engine import Engine
from .machine import Machine
from .pipelines import pipelines
from .random_cases import random_cases
from .scaling import scaling
from .sweep import sweep
from .workloads import TABLE_OF_MODE, workloads


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument(
        "modes", nargs="+", choices=["workloads", "hard", "pipelines", "extras", "scaling", "sweep", "random"]
    )
    parser.add_argument("--build", type=Path, required=True, help="the folder of libtadpole.so")
    parser.add_argument("--against", type=Path, help="the folder of another libtadpole.so, to time instead of peers")
    parser.add_argument("--device", choices=["cpu", "cuda"], default="cpu")
    parser.add_argument("--size", type=int, help="log2 of N; by default 25 on the CPU and 27 on a GPU")
    parser.add_argument("--only", default="", help="a regular expression that picks cases")
    parser.add_argument("--no-peers", action="store_true")
    parser.add_argument("--compile", action="store_true", help="also time torch.compile")
    parser.add_argument("--worst", type=int, default=40, help="how many of the slowest cases to list")
    parser.add_argument("--seed", type=int, default=0, help="the first random case")
    parser.add_argument("--count", type=int, default=200, help="how many random cases")
    parser.add_argument("--least", type=float, default=1e2, help="the fewest elements of a random case")
    parser.add_argument("--most", type=float, default=1e8, help="the most elements of a random or scaling case")
    arguments = parser.parse_args()
    if arguments.against and not set(arguments.modes) <= set(against.MODES):
        parser.error(f"--against takes only the modes {', '.join(against.MODES)}")
    arguments.size_is_given = arguments.size is not None
    arguments.size = arguments.size or (27 if arguments.device == "cuda" else 25)
    return arguments


def report(timings: Iterable[Timing]) -> None:
    done = []
    for timing in timings:
        print_timing(timing)
        done.append(timing)
    groups = dict.fromkeys(timing.group for timing in done)
    for group in groups if len(groups) > 1 else ():
        print_summary(group, [timing for timing in done if timing.group == group])
    print_summary("all", done)


def report_worst(timings: list[Timing], worst: int) -> None:
    print("The worst against the fastest library:")
    for timing in sorted(timings, key=lambda t: t.speed_up)[:worst]:
        print_timing(timing)
    print("The worst against the floor, where that is over 20 us:")
    for timing in sorted((t for t in timings if t.floor > 2e-5), key=lambda t: t.floor / t.ours)[:worst]:
        print_timing(timing)
    print_summary("all", timings)


def main() -> None:
    arguments = parse_arguments()
    if arguments.against:
        against.compare(arguments)
        return
    torch.manual_seed(0)
    engine = Engine(arguments.build)
    machine = Machine(arguments.device, arguments.build)
    n = 1 << arguments.size
    module = machine.array_module()
    print(machine.describe() + ("" if machine.on_gpu else f"; {engine.describe_cpu()}"))
    print(f"torch {torch.__version__}, {module.__name__} {module.__version__}; N = {n}; times in ms")
    options = {"peers": not arguments.no_peers, "compiled": arguments.compile}
    for mode in (mode for mode in arguments.modes if mode in TABLE_OF_MODE):
        report(measure(case, engine, machine, **options) for case in workloads(n, machine, arguments.only, mode))
    if "scaling" in arguments.modes:
        scaling(
            engine,
            machine,
            arguments.only or "add_scalar|^exp|scalar_transposed|sum_(all|rows|columns)",
            arguments.most,
        )
    if "pipelines" in arguments.modes:
        report(pipelines(engine, machine, n, arguments.only, **options))
    if "extras" in arguments.modes:
        report([*extras.fills(engine, machine, n), extras.all_pairs(engine, machine)])
    if "random" in arguments.modes:
        cases = random_cases(arguments.seed, arguments.count, machine, arguments.least, arguments.most)
        report_worst([measure(case, engine, machine, **options) for case in cases], arguments.worst)
    if "sweep" in arguments.modes:
        sweep(engine, machine, n if arguments.size_is_given else n // 8, arguments.only, arguments.worst)


if __name__ == "__main__":
    with torch.inference_mode():
        main()
