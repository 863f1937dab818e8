"""Python variants against bare loops, against C, and against the frameworks' own timers."""

import importlib
import importlib.util
import re
import statistics
import sys
from collections.abc import Callable, Iterator
from typing import Any

from benchmarks import python_calls
from benchmarks.harness import HERE, Figure, Gpuexp, Run, at_most

SOURCE = str(HERE / "python_calls.py")
TURNS = 11  # of each side in turn, so that the host's drift is in both


def has_gpu() -> bool:
    return bool(importlib.import_module("torch").cuda.is_available())


def packages_on(device: str) -> list[str]:
    if device == "gpu" and not has_gpu():
        return []
    wanted = ["torch", "cupy"] if device == "gpu" else ["numpy", "torch", "jax"]
    return [package for package in wanted if importlib.util.find_spec(package)]


def function(name: str, /, **keys: Any) -> dict[str, Any]:
    return {"source": SOURCE, "function": name, **keys}


def run_alone(
    gpuexp: Gpuexp,
    name: str,
    make: str,
    variant: dict[str, Any],
    size: int,
    device: str,
    **keys: Any,
) -> Run:
    side: dict[str, Any] = {"variants": [variant]}
    side |= {"threads": [1]} if device == "cpu" else {"modes": ["resident"]}
    spec = {"workload": {"inputs": function(make)}, "sizes": size, "python": sys.executable}
    gpuexp.needs_gpu = device == "gpu"
    return gpuexp.run(name, spec | {"cpu": "none", "gpu": "none", device: side} | keys)


def input_for(make: str, size: int, package: str, device: str) -> Any:
    rng = importlib.import_module("numpy.random").default_rng(1)
    x = getattr(python_calls, make)(size, rng)["x"]
    if package == "torch":
        return importlib.import_module("torch").tensor(
            x, device={"gpu": "cuda"}.get(device, device)
        )
    return importlib.import_module(package).asarray(x)


def overhead(gpuexp: Gpuexp) -> Iterator[Figure]:
    """The bare loop is the variant's teardown, since times move from process to process."""
    for device in ("cpu", "gpu"):
        for package in packages_on(device):
            variant = function("added", arrays=package, teardown="bare_loop")
            method = {"rounds": TURNS, "warmup": 1000, "repetitions": 100}
            run = run_alone(
                gpuexp, f"added-{package}-{device}", "make_vector", variant, 16, device, **method
            )
            bare_s = statistics.median(map(float, re.findall(r"bare loop: (\S+)", run.stderr)))
            ours_s = statistics.median(float(row["median_s"]) for row in run.table("rounds"))
            what = (
                f"added to a bare loop of {1e6 * bare_s:.2f} µs, {package} on the {device.upper()}"
            )
            yield at_most(what, 1e6 * (ours_s - bare_s), 1, "{:.2f} µs")


def torch_timer_s(x: Any) -> float:
    timer = importlib.import_module("torch.utils.benchmark").Timer
    names = {"f": python_calls.squared, "x": x}
    return float(timer("f(x)", globals=names, num_threads=1).blocked_autorange().median)


def cupy_timer_s(x: Any) -> float:
    timed = importlib.import_module("cupyx.profiler").benchmark(
        python_calls.squared, (x,), n_repeat=100
    )
    return float(statistics.median(timed.gpu_times[0]))


def peers(gpuexp: Gpuexp) -> Iterator[Figure]:
    rivals: list[tuple[str, str, int, Callable[[Any], float]]] = [
        ("torch", "cpu", 512, torch_timer_s),
        ("torch", "gpu", 4096, torch_timer_s),
        ("cupy", "gpu", 4096, cupy_timer_s),
    ]
    for package, device, size, timer_s in rivals:
        if package not in packages_on(device):
            continue
        x, variant = (
            input_for("make_matrix", size, package, device),
            function("squared", arrays=package),
        )
        turns = []
        for turn in range(TURNS):
            run = run_alone(
                gpuexp, f"squared-{package}-{device}-{turn}", "make_matrix", variant, size, device
            )
            turns.append((run.by_size("time_s")[size], timer_s(x)))
        ratio = statistics.median(ours / theirs for ours, theirs in turns)
        call_ms = 1e3 * statistics.median(theirs for _, theirs in turns)
        what = f"off {package}'s timer, on a product of {call_ms:.1f} ms on the {device.upper()}"
        yield at_most(what, abs(ratio - 1), 0.05, "{:.1%}")


def one_kernel(gpuexp: Gpuexp) -> Iterator[Figure]:
    if "cupy" not in packages_on("gpu"):
        return
    args = [
        {"name": name, "type": "f32", "count": "size", "role": role}
        for name, role in [("x", "in"), ("y", "out")]
    ]
    in_c = {"name": "c", "source": str(HERE / "chain.cu"), "kernel": "chain", "block": 256}
    gpu = {"variants": [in_c, function("chain_by_cupy", arrays="cupy")], "modes": ["resident"]}
    spec = {"workload": {"args": args}, "sizes": "1Mi", "cpu": "none", "gpu": gpu}
    gpuexp.needs_gpu = True
    rows = gpuexp.run("one-kernel", spec | {"python": sys.executable}).table()
    from_c, from_cupy = (float(row["device_time_s"]) for row in rows)
    what = f"device_time_s from CuPy, off that of {1e6 * from_c:.0f} µs from C"
    yield at_most(what, abs(from_cupy / from_c - 1), 0.03, "{:.1%}")


def sweep(gpuexp: Gpuexp) -> Iterator[Figure]:
    """Without a GPU, PyTorch takes the CPU instead."""
    on_numpy, on_torch = (function("added", name=each, arrays=each) for each in ("numpy", "torch"))
    sides = {"cpu": {"variants": [on_numpy]}, "gpu": {"variants": [on_torch]}}
    spec: dict[str, Any] = (
        sides if has_gpu() else {"cpu": {"variants": [on_numpy, on_torch]}, "gpu": "none"}
    )
    spec |= {"workload": {"inputs": function("make_vector")}, "python": sys.executable}
    gpuexp.needs_gpu = has_gpu()
    run = gpuexp.run("sweep", spec | {"sizes": {"from": 16, "to": "4Mi", "times": 4}}, plots=True)
    where = "in three modes" if has_gpu() else "both on the CPU"
    longest_ms = 1e3 * max(float(row["time_s"]) for row in run.table())
    what = f"NumPy against PyTorch {where}, at 10 sizes with calls up to {longest_ms:.1f} ms"
    yield at_most(what, run.wall_s, 30, "{:.1f} s")
