#!/usr/bin/env python3
"""Checks that each folder of runner/ includes only those before it, and that there is no circle.

A source and its header count as one file. Give another folder to check that instead.
"""

import re
import sys
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

ORDER = [
    "include",
    "base",
    "record",
    "device",
    "workload",
    "spec",
    "runtime",
    "plan",
    "measure",
    "store",
    "analyse",
    "sweep",
    "present",
    "experiment",
    "cli",
    "worker",
]
ENDINGS = {".c", ".h", ".cu", ".cuh"}


def includes_of(root: Path) -> dict[Path, list[Path]]:
    return {
        path.relative_to(root): [
            Path(name)
            for name in re.findall(r'^#include "(.*)"', path.read_text(), re.MULTILINE)
            if (root / name).is_file()
        ]
        for path in sorted(root.rglob("*"))
        if path.suffix in ENDINGS and "templates" not in path.parts
    }


def find_problems(root: Path) -> list[str]:
    problems = []
    graph: TopologicalSorter[Path] = TopologicalSorter()
    for path, included in includes_of(root).items():
        if path.parts[0] not in ORDER:
            problems.append(f"{path}: its folder has no place in the order")
            continue
        allowed = ORDER[: ORDER.index(path.parts[0]) + 1]
        problems += [
            f"{path}: includes {other}, from a later folder"
            for other in included
            if other.parts[0] not in allowed
        ]
        own = path.with_suffix("")
        graph.add(own, *{other.with_suffix("") for other in included} - {own})
    try:
        graph.prepare()
    except CycleError as circle:
        problems.append("a circle: " + " includes ".join(map(str, reversed(circle.args[1]))))
    return problems


if __name__ == "__main__":
    folder = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).resolve().parents[1] / "runner"
    sys.exit("\n".join(find_problems(folder)) or 0)
