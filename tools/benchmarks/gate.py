"""How often --against fails unchanged code, and how often it catches a small slowdown."""

import contextlib
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks.harness import HERE, Figure, Gpuexp, at_least, at_most

SCRIPTED_RUNS, UNCHANGED_RUNS, SLOWED_RUNS = 300, 20, 10
# A neighbour that keeps a third of the cores busy for a second, and then rests for one.
SWINGING_LOAD = """import time
while True:
    if time.time() % 2 > 1: time.sleep(0.01)
"""


def gate(gpuexp: Gpuexp, spec: Path, base: Path, count: int, *options: str) -> tuple[int, float]:
    """The runs that fail, and the longest one's seconds."""
    failures, longest_s = 0, 0.0
    for i in range(count):
        output = gpuexp.folder / f"{spec.stem}-{i}"
        command = [gpuexp.program, spec, "-o", output, "--against", base, "--no-plots", *options]
        began_s = time.perf_counter()
        done = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=False)
        wall_s = time.perf_counter() - began_s
        longest_s = max(longest_s, wall_s)
        print(f"{output.name}: exit {done.returncode} in {wall_s:.1f} s", file=sys.stderr)
        if done.returncode not in (0, 3):
            raise SystemExit(done.stdout + done.stderr)
        failures += done.returncode == 3
    return failures, longest_s


@contextlib.contextmanager
def swinging_load() -> Iterator[None]:
    count = max(len(os.sched_getaffinity(0)) // 3, 1)
    loops = [subprocess.Popen([sys.executable, "-c", SWINGING_LOAD]) for _ in range(count)]
    try:
        yield
    finally:
        for loop in loops:
            loop.kill()
            loop.wait()


def scripted(gpuexp: Gpuexp) -> Iterator[Figure]:
    """These figures are of the method, on the scripted test device."""
    modules = gpuexp.program.resolve().parent / "tests/modules"
    spec = {"workload": str(modules / "tally.so"), "sizes": [1000, 4000], "refine": False}
    sides = {"cpu": {"threads": 1}, "gpu": {"modes": "resident"}, "params": {"item_ns": 1000}}
    path = gpuexp.write_spec("scripted", spec | sides | {"advice": False})
    device = {"GPUEXP_DEVICE": str(modules / "device-scripted.so")}
    load = {"SCRIPTED_LOAD": str(gpuexp.folder / "host-clock")}
    os.environ.update(device | load)
    failures, _ = gate(gpuexp, path, gpuexp.run("scripted", path).folder, SCRIPTED_RUNS)
    for name in device | load:
        del os.environ[name]
    what = f"unchanged code fails, of {SCRIPTED_RUNS} scripted runs under a load that swings by 30%"
    yield at_most(what, failures, SCRIPTED_RUNS // 100, "{}")


def settling(device: str, size: int, steps: int) -> dict[str, Any]:
    args = [
        {"name": "n", "type": "i32", "value": "size"},
        {"name": "x", "type": "f32", "count": "n", "role": "in"},
        {"name": "y", "type": "f32", "count": "n", "role": "out"},
    ]
    variant: dict[str, Any] = {"defines": {"STEPS": steps}}
    if device == "cpu":
        variant |= {"source": str(HERE / "settle.c"), "function": "settle", "threaded": True}
        side: dict[str, Any] = {"variants": [variant]}
    else:
        variant |= {"source": str(HERE / "settle.cu"), "kernel": "settle"}
        side = {"variants": [variant], "block": 256, "modes": ["resident"]}
    spec = {"workload": {"name": "settle", "args": args}, "sizes": size}
    return spec | {"cpu": "none", "gpu": "none", device: side}


def real_gate(gpuexp: Gpuexp, device: str, size: int, steps: int, more: float) -> Iterator[Figure]:
    gpuexp.needs_gpu = device == "gpu"
    same = gpuexp.write_spec(f"{device}-same", settling(device, size, steps))
    slow = gpuexp.write_spec(f"{device}-slow", settling(device, size, round(steps * (1 + more))))
    base = gpuexp.run(f"{device}-base", same)
    call_us = 1e6 * statistics.median(float(row["time_s"]) for row in base.table())
    with swinging_load():
        failures, _ = gate(gpuexp, same, base.folder, UNCHANGED_RUNS)
    what = f"unchanged code fails, of {UNCHANGED_RUNS} runs on the {device.upper()} under load"
    yield at_most(what, failures, 1, "{}")
    caught, longest_s = gate(gpuexp, slow, base.folder, SLOWED_RUNS, "--threshold", "1")
    what = f"a call of {call_us:.0f} µs with {more:.0%} more work is caught, of {SLOWED_RUNS}"
    yield at_least(what, caught, 9, "{}")
    yield at_most("the longest of those runs", longest_s, 30, "{:.1f} s")


def gate_cpu(gpuexp: Gpuexp) -> Iterator[Figure]:
    yield from real_gate(gpuexp, "cpu", 1024, 400, 0.05)


def gate_gpu(gpuexp: Gpuexp) -> Iterator[Figure]:
    yield from real_gate(gpuexp, "gpu", 32768, 48_000, 0.02)
