#!/usr/bin/env python3
"""Holds Python variants to their targets. Exits 1 on a miss.

Run it with an interpreter that has NumPy and PyTorch. The figures for JAX, for CuPy and for the GPU
are left out where there is none.
"""

import sys

from benchmarks.harness import run_parts
from benchmarks.python import one_kernel, overhead, peers, sweep

if __name__ == "__main__":
    # sweep is first, since the others leave this process with a context on the GPU.
    sys.exit(run_parts(__doc__, sweep, one_kernel, overhead, peers))
