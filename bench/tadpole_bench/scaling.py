"""How the time per element changes with the size, and on the CPU with the threads."""

from .engine import Engine
from .machine import Machine
from .workloads import workloads


def scaling(engine: Engine, machine: Machine, only: str, most: float) -> None:
    print("ns per element, and in brackets the speed-up over one thread")
    sizes = [1 << power for power in (*range(13, 22), 24, 27, 30) if 1 << power < 1.5 * most]
    for n in sizes:
        cells = []
        for case in workloads(n, machine, only):
            run = engine.bind(case.request)
            seconds = machine.time(run)
            cells.append(f"{case.name} {seconds / n * 1e9:.4f}")
            if not machine.on_gpu:
                engine.library.tadpole_set_threads(1)
                cells[-1] += f" ({machine.time(run) / seconds:.2f})"
                engine.library.tadpole_set_threads(0)
        print(f"{n:>10}", *cells, sep="  ", flush=True)
