#!/usr/bin/env python3
"""Holds the runner itself to its targets, beside its peers, on a GPU host. Exits 1 on a miss.

`nvbench` needs nvcc, Triton and `pip install cuda-bench[cu13]`, and `ncu` needs Nsight Compute.
`racing` and `tuning` run only with --released, a gpuexp that gives every case five rounds.
"""

import sys

from benchmarks.guards import guards, honest, memory
from benchmarks.harness import run_parts
from benchmarks.modes import energy, modes, overlap
from benchmarks.peers import ncu, nvbench, overhead
from benchmarks.racing import racing, tuning
from benchmarks.scale import scale
from benchmarks.spread import histogram, twins

if __name__ == "__main__":
    # nvbench is last, since Triton leaves this process with a context on the GPU.
    parts = (histogram, twins, overhead, scale, guards, honest, memory, modes, overlap, energy)
    sys.exit(run_parts(__doc__, *parts, ncu, nvbench, beside_release=(racing, tuning)))
