#!/usr/bin/env python3
"""Measures what a nightly job depends on.

history: the time of `gpuexp compare` over a year of runs, which are copies of the histogram's.
gpu: whether unchanged runs on this GPU stay quiet, and a kernel with 10% more work is caught.
"""

import argparse
import datetime
import json
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[1]
RUNS_IN_A_YEAR = 365
UNCHANGED_RUNS = 10
STEPS = 20_000
LOOP = """
void relax(int n, const float *x, float *y)
{
#pragma omp parallel for
    for (int i = 0; i < n; i++)
        y[i] = x[i] + 1;
}
"""
KERNEL = """
#include "settle.cu"

extern "C" void relax(int n, const float *x, float *y, cudaStream_t stream)
{
    settle<<<(n + 255) / 256, 256, 0, stream>>>(n, x, y);
}
"""
SPEC = """
workload:
  args:
    - {name: n, type: i32, value: size}
    - {name: x, type: f32, count: n, role: in}
    - {name: y, type: f32, count: n, role: out}
sizes: {from: 256Ki, to: 1Mi, step: 256Ki}
cpu: {variants: [{source: loop.c, function: relax, threaded: true}]}
gpu:
  variants: [{library: kernel.so, function: relax, args: [n, x, y, stream]}]
  modes: [resident, pinned]
refine: false
"""


def time_history(program: Path, folder: Path) -> None:
    one = SOURCE / "results" / "reference" / "histogram"
    manifest = json.loads((one / "run.json").read_text())
    for day in range(RUNS_IN_A_YEAR):
        date = datetime.date(2020, 1, 1) + datetime.timedelta(day)
        copy = shutil.copytree(
            one, folder / str(date), ignore=shutil.ignore_patterns("*.png", "*.svg")
        )
        (copy / "run.json").write_text(json.dumps(manifest | {"started": f"{date}T02:00:00Z"}))
    began = time.monotonic()
    subprocess.run([program, "compare", folder], check=True)
    print(f"compare over {RUNS_IN_A_YEAR} runs: {time.monotonic() - began:.2f} s")


def build_kernel(folder: Path, steps: int) -> None:
    options = [
        "-O3",
        "-arch=native",
        "-shared",
        "-Xcompiler=-fPIC",
        "-cudart=shared",
        f"-DSTEPS={steps}",
        f"-I{SOURCE}/tools/benchmarks",
    ]
    subprocess.run(["nvcc", *options, "kernel.cu", "-o", "kernel.so"], cwd=folder, check=True)


def run_night(program: Path, folder: Path) -> int:
    command = [str(program), "nightly.yaml", "--compare", "--require-gpu", "--no-plots", "--quiet"]
    night = subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, text=True, check=False)
    print(
        night.stdout.partition("Wrote ")[2].partition("\n")[2].rpartition("Wrote ")[0],
        end="",
        flush=True,
    )
    return night.returncode


def run_nights(program: Path, folder: Path) -> None:
    for name, text in (("loop.c", LOOP), ("kernel.cu", KERNEL), ("nightly.yaml", SPEC)):
        (folder / name).write_text(text)
    build_kernel(folder, STEPS)
    statuses = [run_night(program, folder) for _ in range(UNCHANGED_RUNS)]
    build_kernel(folder, STEPS * 11 // 10)
    print(f"exit statuses: unchanged {statuses}; with 10% more steps {run_night(program, folder)}")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("what", choices=["history", "gpu"])
    parser.add_argument("--program", type=Path, default=SOURCE / "build" / "gpuexp")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        measure = time_history if arguments.what == "history" else run_nights
        measure(arguments.program.resolve(), Path(folder))


if __name__ == "__main__":
    main()
