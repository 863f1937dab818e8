#!/usr/bin/env python3
"""Holds the runner itself to its targets, beside its peers, on a GPU host. Exits 1 on a miss.

`nvbench` needs nvcc, Triton and `pip install cuda-bench[cu13]`, and `ncu` needs Nsight Compute.
"""

import argparse
import sys
import tempfile
from pathlib import Path

from runner_benchmark.harness import SOURCE, Gpuexp
from runner_benchmark.peers import ncu, nvbench, overhead
from runner_benchmark.scale import scale
from runner_benchmark.spread import histogram, intervals, twins


def main() -> int:
    # nvbench is last, since Triton leaves this process with a context on the GPU.
    parts = {f.__name__: f for f in (histogram, intervals, twins, overhead, scale, ncu, nvbench)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(parts)}; by default all")
    parser.add_argument("--program", type=Path, default=SOURCE / "build/gpuexp")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="leave the runs in this folder")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(parts):
        parser.error(f"no benchmark for {', '.join(sorted(unknown))}")
    missed = False
    print("| what | measured | target |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        gpuexp = Gpuexp(arguments.program, (arguments.keep or Path(scratch)).resolve())
        gpuexp.folder.mkdir(parents=True, exist_ok=True)
        for name, part in parts.items():
            for figure in part(gpuexp) if name in (arguments.parts or parts) else []:
                missed |= not figure.is_met
                verdict = "" if figure.is_met else ", missed"
                print(
                    f"| {figure.what} | {figure.measured} | {figure.target}{verdict} |", flush=True
                )
    print(f"\n{gpuexp.machine}")
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
