"""What the guards cost, and whether they leave honest code alone."""

import os
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from benchmarks.harness import SOURCE, Figure, Gpuexp, Run, at_most, timed

GUARDS_FLAGS = {
    "remembers",
    "small-file",
    "work-in-setup",
    "loose-check",
    "extra-threads",
    "uneven",
    "rising",
}
HONEST = sorted((SOURCE / "tests/honest").glob("*.yaml"))


def added_time(what: str, run: Run, limit: float) -> Figure:
    guards_s = sum(float(row["guards_s"] or 0) for row in run.table("rounds"))
    rest_s = run.wall_s - guards_s
    figure = at_most(f"the time added to {what}", guards_s / rest_s, limit, "{:.1%}")
    figure.measured += f" ({guards_s:.2f} s to {rest_s:.1f} s)"
    return figure


def new_example(gpuexp: Gpuexp) -> Path:
    if not (gpuexp.folder / "new.yaml").exists():
        timed([gpuexp.program, "new", gpuexp.folder / "new"])
    return gpuexp.folder / "new.yaml"


def guards(gpuexp: Gpuexp) -> Iterator[Figure]:
    example = gpuexp.run("guarded-new", new_example(gpuexp), plots=True)
    yield added_time("the example of `gpuexp new`", example, 0.3)
    histogram = gpuexp.run("guarded-histogram", SOURCE / "experiments/histogram.yaml", plots=True)
    yield added_time("`experiments/histogram.yaml`", histogram, 0.15)


def accused(runs: list[Run], where: str) -> Figure:
    rows = [row for run in runs for row in run.table() if row["status"] != "skipped"]
    blamed = [row["case"] for row in rows if GUARDS_FLAGS & set(row["flags"].split(";"))]
    measured = f"{len(blamed)} of {len(rows)}" + "".join(f"; {case}" for case in blamed[:5])
    return Figure(f"honest cases that a guard flags, {where}", measured, "none", not blamed)


def honest(gpuexp: Gpuexp) -> Iterator[Figure]:
    """A case that is wrong ends the benchmark, with the run's exit status."""
    gpuexp = replace(gpuexp, needs_gpu=False)
    yield accused([gpuexp.run(f"honest-{spec.stem}", spec) for spec in HONEST], "on an idle host")
    with ExitStack() as stack:
        for _ in os.sched_getaffinity(0):
            stack.callback(subprocess.Popen([sys.executable, "-c", "while True: pass"]).kill)
        runs = [gpuexp.run(f"busy-{spec.stem}", spec) for spec in HONEST]
    yield accused(runs, "with another program on every core")


def used_bytes() -> int:
    """Of the whole host, since a run's data lies in several processes and in shared memory."""
    text = Path("/proc/meminfo").read_text()
    return 1024 * sum(map(int, re.findall(r"^(?:AnonPages|Shmem): *(\d+)", text, re.M)))


def peak_bytes(gpuexp: Gpuexp, size: int) -> int:
    options = ["--quiet", "--no-plots", f"--set=sizes={size}", "--set=rounds=1"]
    output = gpuexp.folder / f"memory-{size}"
    command = [str(gpuexp.program), str(new_example(gpuexp)), "-o", str(output), *options]
    before = peak = used_bytes()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as run:
        while run.poll() is None:
            peak = max(peak, used_bytes())
            time.sleep(0.005)
    if run.returncode != 0:
        raise SystemExit(f"the run at size {size} exited with {run.returncode}")
    return peak - before


def memory(gpuexp: Gpuexp) -> Iterator[Figure]:
    size = 2**28
    ratio = peak_bytes(gpuexp, size) / (8 * size)
    yield at_most("the peak memory of `new.yaml` at 256Mi, over its data", ratio, 3, "{:.2f}")
