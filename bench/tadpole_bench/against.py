"""This build beside another, case by case.

Each build has a process of its own, since two teams of threads in one would disturb each other. The processes take
turns in short rounds, so that a change in the machine's speed reaches both.
"""

import multiprocessing
import os
import statistics
import time
from argparse import Namespace
from collections.abc import Iterator
from multiprocessing.connection import Connection
from pathlib import Path

import torch

from .engine import ChainBuilder, Engine
from .machine import Machine, Run
from .pipelines import chosen_pipelines
from .random_cases import random_cases
from .workloads import TABLE_OF_MODE, workloads

MODES = (*TABLE_OF_MODE, "pipelines", "random")
ROUNDS = 7
ROUND_SECONDS = 0.02
# Long enough for the other process's threads to stop spinning.
REST_SECONDS = 0.02


def named_runs(mode: str, engine: Engine, machine: Machine, arguments: Namespace) -> Iterator[tuple[str, Run]]:
    n = 1 << arguments.size
    if mode == "pipelines":
        for make in chosen_pipelines(arguments.only):
            chain = ChainBuilder(engine)
            make(n, machine, chain)
            yield make.__name__, chain.bind()
        return
    cases = (
        random_cases(arguments.seed, arguments.count, machine, arguments.least, arguments.most)
        if mode == "random"
        else workloads(n, machine, arguments.only, mode)
    )
    for case in cases:
        yield case.name, engine.bind(case.request)


def serve(build: Path, arguments: Namespace, parent: Connection) -> None:
    """Sends the name of each case, and then a time for each True that it receives. A None ends each mode."""
    torch.manual_seed(0)
    engine, machine = Engine(build), Machine(arguments.device, arguments.build)
    for mode in arguments.modes:
        for name, run in named_runs(mode, engine, machine, arguments):
            parent.send(name)
            while parent.recv():
                parent.send(machine.time(run, ROUND_SECONDS))
        parent.send(None)


def start(build: Path, arguments: Namespace) -> Connection:
    ours, theirs = multiprocessing.Pipe()
    multiprocessing.get_context("spawn").Process(target=serve, args=(build, arguments, theirs), daemon=True).start()
    return ours


def time_round(child: Connection) -> float:
    time.sleep(REST_SECONDS)
    child.send(True)
    return child.recv()


def compare_cases(this: Connection, other: Connection) -> Iterator[tuple[float, str]]:
    """Prints the cases of one mode, and gives the other build's time over this one's for each."""
    while name := (this.recv(), other.recv())[0]:
        rounds = [(time_round(this), time_round(other)) for _ in range(ROUNDS)]
        this.send(False)
        other.send(False)
        ours, theirs = map(statistics.median, zip(*rounds, strict=True))
        gain = statistics.median(of_other / of_this for of_this, of_other in rounds)
        print(f"{name:20} {ours * 1e3:9.4f} ms {gain:6.2f}x  other {theirs * 1e3:9.4f}", flush=True)
        yield gain, name


def compare(arguments: Namespace) -> None:
    # The threads of LLVM's OpenMP, which conda's PyTorch brings, would otherwise spin through the other's round.
    os.environ["KMP_BLOCKTIME"] = "1"
    this, other = start(arguments.build, arguments), start(arguments.against, arguments)
    for mode in arguments.modes:
        if gains := list(compare_cases(this, other)):
            mean, (least, name) = statistics.geometric_mean(gain for gain, _ in gains), min(gains)
            print(f"{mode:20} {len(gains):3} cases: {mean:.3f}x the other build, least {least:.2f}x ({name})")
