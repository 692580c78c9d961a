"""The cases of workloads.tsv and hard_cases.tsv."""

import csv
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import torch

from .cases import Case
from .engine import TYPES, Request
from .machine import Machine

TABLES = Path(__file__).parent.parent
TABLE_OF_MODE = {"workloads": "workloads.tsv", "hard": "hard_cases.tsv"}
REDUCTIONS = ("reduce", "index_reduce", "summary_stats")


def output_shape(family: str, x: torch.Tensor, dimensions: list[int]) -> list[int]:
    if not family.startswith(REDUCTIONS):
        return list(x.shape)
    return [extent for axis, extent in enumerate(x.shape) if dimensions and axis not in dimensions]


def make_case(row: dict[str, str], n: int, machine: Machine) -> Case:
    input_type, output_type = (TYPES[name][0] for name in row["types"].split(">"))
    # The table's views are in NumPy's notation, whose transpose is PyTorch's permute.
    names: dict[str, Any] = {"N": n, "a": lambda *shape: machine.random(shape, input_type)}
    values = eval("[" + row["inputs"].replace(".transpose(", ".permute(") + "]", names)
    inputs = [value if torch.is_tensor(value) else torch.tensor(value, dtype=input_type) for value in values]
    dimensions = [int(text) for text in row["dimensions"].split(",") if text]
    params = [float(text) for text in row["params"].split(",") if text]
    shape = output_shape(row["family"], inputs[0], dimensions)
    outputs = inputs[:3] if row["op"] == "OpAdd2Col" else [machine.empty(shape, output_type)]
    return Case(row["id"], row["group"], Request(row["family"], row["op"], inputs, outputs, dimensions, params))


def workloads(n: int, machine: Machine, only: str, mode: str = "workloads") -> Iterator[Case]:
    with (TABLES / TABLE_OF_MODE[mode]).open(newline="") as table:
        for row in csv.DictReader(table, delimiter="\t"):
            if re.search(only, f"{row['id']} {row['group']} {row['family']}"):
                yield make_case(row, n, machine)
