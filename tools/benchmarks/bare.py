"""Honest functions in gpuexp, against a bare loop in a fresh process for each size."""

import os
import statistics
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from benchmarks.harness import HERE, Figure, Gpuexp, at_least, at_most, timed

FOLDER = HERE / "honest_functions"
RELEASE = ["-O3", "-march=native", "-DNDEBUG", "-fopenmp", "-rdynamic"]
COMPILERS = {"c": "cc", "cpp": "c++", "f90": "gfortran"}
UNLEARNABLE = 1 << 18  # elements; the bare loop of a function that branches goes through so many
THREADS = min(len(os.sched_getaffinity(0)), 4)


@dataclass
class Function:
    name: str
    ending: str
    setup: str = ""
    branches: bool = False
    is_threaded: bool = False
    is_inout: bool = False
    arrays: str = "numpy"


ON_CPU = [
    Function("scale", "c"),
    Function("accumulate", "c", is_inout=True),
    Function("stages", "c"),
    Function("jitter", "c"),
    Function("keep_large", "c", branches=True),
    Function("threaded_waves", "c", is_threaded=True),
    Function("windowed", "c", "plan_window"),
    Function("buckets", "c"),
    Function("by_value", "cpp"),
    Function("sorted", "cpp", branches=True),
    Function("asserted", "cpp"),
    Function("allocating", "f90"),
    Function("smooth", "f90"),
    Function("expression", "py"),
    Function("sparse_product", "py", "plan_sparse"),
    Function("recurrence", "py"),
    Function("activations", "py", arrays="torch"),
    # These, and the GPU's last four, are held out: the method was not fitted on them.
    Function("linked_list", "c"),
    Function("piecewise", "c", branches=True),
    Function("threaded_rows", "c", is_threaded=True),
    Function("gathered", "c", "plan_order"),
    Function("padded", "c"),
    Function("shared_owners", "cpp"),
    Function("grouped", "cpp"),
    Function("noisy", "cpp"),
    Function("whole_arrays", "cpp"),
    Function("private_state", "f90"),
    Function("automatic", "f90"),
    Function("spectrum", "py"),
    Function("masked", "py", branches=True),
    Function("in_pieces", "py"),
    Function("layer", "py", "plan_layer", arrays="torch"),
    Function("smoothing", "py", arrays="jax"),
]
ON_GPU = [
    Function("launched", "cu"),
    Function("by_thrust", "cu"),
    Function("sparse_product", "py", "plan_sparse", arrays="cupy"),
    Function("by_cub", "cu", "plan_sort"),
    Function("with_temporary", "cu"),
    Function("layer", "py", "plan_layer", arrays="torch"),
    Function("smoothing", "py", arrays="jax"),
]


@dataclass
class Side:
    device: str
    functions: list[Function]
    sizes: list[int]
    turns: int  # in each, gpuexp takes its rounds, and the bare loop as many processes
    rounds: int

    def spec(self, function: Function, sizes: list[int]) -> dict[str, Any]:
        source = str(FOLDER / f"functions.{function.ending}")
        variant: dict[str, Any] = {"source": source, "function": function.name}
        variant |= {"setup": function.setup} if function.setup else {}
        y = {"role": "inout" if function.is_inout else "out"}
        workload: dict[str, Any] = {
            "args": [
                {"name": "n", "type": "i32", "value": "size"},
                {"name": "x", "type": "f64", "count": "n", "role": "in"},
                {"name": "y", "type": "f64", "count": "n"} | y,
            ]
        }
        if function.ending == "py":
            workload = {"inputs": {"source": source, "function": "make"}}
            variant["arrays"] = function.arrays
        side: dict[str, Any] = {"variants": [variant], "modes": "resident"}
        if self.device == "cpu":
            variant["threaded"] = function.is_threaded
            side = {"variants": [variant], "threads": THREADS if function.is_threaded else 1}
        spec = {"workload": workload, "sizes": sizes, "rounds": self.rounds, "refine": False}
        spec |= {"python": sys.executable, "advice": False}
        return spec | {"cpu": "none", "gpu": "none", self.device: side}


def build_loop(gpuexp: Gpuexp, ending: str) -> Path:
    program, source = gpuexp.folder / f"loop-{ending}", FOLDER / f"functions.{ending}"
    if program.exists():
        return program
    if ending == "cu":
        options = ["-O3", "-DNDEBUG", "-arch=native", "-Xlinker=--export-dynamic", "-x", "cu"]
        timed(["nvcc", *options, FOLDER / "loop.c", source, "-o", program])
    else:
        timed(["cc", *RELEASE, "-c", FOLDER / "loop.c", "-o", f"{program}.o"])
        modules = [f"-J{gpuexp.folder}"] * (ending == "f90")
        timed([COMPILERS[ending], *RELEASE, *modules, f"{program}.o", source, "-o", program, "-lm"])
    return program


def bare_s(gpuexp: Gpuexp, side: Side, function: Function, size: int) -> float:
    words = [function.name, function.setup, size, -(-UNLEARNABLE // size) * function.branches or 1]
    settings = [f"OMP_NUM_THREADS={THREADS if function.is_threaded else 1}"]
    if function.ending != "py":
        command = [build_loop(gpuexp, function.ending), *words]
    else:
        device = "cuda" if side.device == "gpu" else "cpu"
        settings += ["JAX_PLATFORMS=" + device, "PJRT_NPROC=1"]
        command = [sys.executable, "-B", FOLDER / "loop.py", *words, function.arrays, device]
    # Fortran's automatic arrays are on the stack.
    return float(timed(["prlimit", "--stack=1000000000", "env", *settings, *command])[1].stdout)


@dataclass
class Turn:
    ratios: list[float]  # each size's time over the bare loop's, and then the middle one's alone
    spreads: list[float]  # each size's first bare loop over its second, where it has two


def take_turn(gpuexp: Gpuexp, side: Side, function: Function, turn: int) -> Turn:
    name = f"{side.device}-{function.name}-{function.arrays}-{turn}"
    middle = side.sizes[1]
    spec = gpuexp.write_spec(f"{side.device}-{function.name}", side.spec(function, side.sizes))
    swept_s = gpuexp.run(name, spec).by_size("time_s")
    alone_s = gpuexp.run(f"{name}-alone", spec, settings={"sizes": middle}).by_size("time_s")
    processes = 1 if function.ending == "py" else side.rounds  # Python's take seconds to start
    loops_s = {
        size: [bare_s(gpuexp, side, function, size) for _ in range(processes)]
        for size in side.sizes
    }
    ratios = [swept_s[size] / statistics.geometric_mean(its) for size, its in loops_s.items()]
    spreads = [its[0] / its[1] for its in loops_s.values() if len(its) > 1]
    return Turn([*ratios, swept_s[middle] / alone_s[middle]], spreads)


def off_by(ratio: float) -> float:
    return abs(ratio - 1)


def compare(gpuexp: Gpuexp, side: Side) -> Iterator[Figure]:
    against_bare: list[float] = []
    against_alone = []
    among_loops: list[float] = []
    for function in side.functions:
        turns = [take_turn(gpuexp, side, function, turn) for turn in range(side.turns)]
        *ratios, alone = map(statistics.median, zip(*(each.ratios for each in turns), strict=True))
        among_loops += (off_by(spread) for each in turns for spread in each.spreads)
        shown = ", ".join(f"{ratio:.2f}" for ratio in ratios)
        yield Figure(f"`{function.name}` in .{function.ending}", f"{shown}; alone {alone:.2f}")
        against_bare += map(off_by, ratios)
        against_alone.append(off_by(alone))
    share = statistics.mean(off <= 0.1 for off in against_bare)
    yield at_least(f"of {len(against_bare)} times, those within 10%", share, 0.95, "{:.0%}")
    agreeing = statistics.mean(off <= 0.1 for off in among_loops)
    yield Figure(f"of {len(among_loops)} pairs of bare loops, those within 10%", f"{agreeing:.0%}")
    yield at_most("the furthest", max(against_bare), 0.3, "{:.0%}")
    yield at_most("the furthest in a sweep from its time alone", max(against_alone), 0.1, "{:.0%}")


def cpu(gpuexp: Gpuexp) -> Iterator[Figure]:
    side = Side("cpu", ON_CPU, [1000, 30_000, 500_000], turns=3, rounds=3)
    gpuexp.needs_gpu = False
    yield from compare(gpuexp, side)


def gpu(gpuexp: Gpuexp) -> Iterator[Figure]:
    gpuexp.needs_gpu = True
    yield from compare(gpuexp, Side("gpu", ON_GPU, [1000, 100_000, 4_000_000], turns=1, rounds=2))
