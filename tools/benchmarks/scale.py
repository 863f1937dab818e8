"""How a sweep's time and the parent's memory grow with its cases."""

import re
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import Figure, Gpuexp, at_most


def sweep(gpuexp: Gpuexp, cases: int) -> tuple[float, int]:
    """Gives the wall time, and the peak memory in KiB of the parent without its workers."""
    spec = {
        "workload": "histogram",
        "sizes": {"from": 1000, "to": 1099, "step": 1},
        "params": {"bins": {"from": 2, "to": 1 + cases // 200, "step": 1}},
        "cpu": {"threads": 1},
        "gpu": "none",
        "rounds": 2,
        "warmup": 3,
        "repetitions": 10,
        "refine": False,
    }
    name = f"scale-{cases}"
    path = gpuexp.write_spec(name, spec)
    command = [str(gpuexp.program), str(path), "-o", str(gpuexp.folder / name), "--quiet"]
    began_s = time.perf_counter()
    peak_kib = 0
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as parent:
        while parent.poll() is None:
            peak = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{parent.pid}/status").read_text())
            peak_kib = int(peak[1]) if peak else peak_kib
            time.sleep(0.01)
    if parent.returncode != 0:
        raise SystemExit(f"the sweep of {cases} cases exited with {parent.returncode}")
    return time.perf_counter() - began_s, peak_kib


def scale(gpuexp: Gpuexp) -> Iterator[Figure]:
    (small_s, _), (large_s, peak_kib) = sweep(gpuexp, 1000), sweep(gpuexp, 10_000)
    figure = at_most("10,000 short cases, over 1,000", large_s / small_s, 11, "{:.1f}×")
    figure.measured += f" ({large_s:.1f} s against {small_s:.1f} s)"
    yield figure
    yield at_most("the parent's peak memory there", 1024e-6 * peak_kib, 100, "{:.0f} MB")
