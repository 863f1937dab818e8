"""gpuexp's times beside those of NVBench, Triton, Nsight Compute and a bare loop."""

import csv
import ctypes
import itertools
import json
import re
import statistics
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks.harness import HERE, SOURCE, Figure, Gpuexp, at_most, timed

SIZES = [2**power for power in range(10, 31, 2)]
SWEEPS = 5
PROFILES = 3  # each is of one call, and the calls of a scan differ by up to 5%
PROFILED = [
    ("histogram", "cub", 2**28),
    ("histogram", "tuned", 2**30),
    ("reduce", "cub", 2**27),
    ("scan", "cub", 2**26),
    ("lcg", "loop", 2**30),
    ("gemm", "cublas", 2048),
]


def cold_spec(workload: str, variant: str, sizes: list[int]) -> dict[str, Any]:
    gpu = {"variants": variant, "modes": "resident"}
    return {"workload": workload, "sizes": sizes, "cpu": "none", "gpu": gpu, "cache": "cold"}


def own_histogram_spec() -> dict[str, Any]:
    args: list[dict[str, Any]] = [
        {"name": "n", "type": "i32", "value": "size"},
        {"name": "samples", "type": "u8", "count": "size", "role": "in"},
        {"name": "counts", "type": "i32", "count": 256, "role": "out"},
        {"name": "room", "type": "u64", "value": "16Mi"},
        {"name": "scratch", "type": "u8", "count": "room", "role": "scratch"},
    ]
    variant: dict[str, Any] = {"source": str(HERE / "own_histogram.cu"), "function": "histogram"}
    variant["args"] = [*(each["name"] for each in args), "stream"]
    gpu = {"variants": [variant], "modes": "resident"}
    return cold_spec("histogram", "cub", SIZES) | {"workload": {"args": args}, "gpu": gpu}


def compile_peer(gpuexp: Gpuexp, source: str, *options: object) -> Path:
    output = gpuexp.folder / Path(source).stem
    kernels = gpuexp.program.resolve().parent / "kernels"
    module = [f"-L{kernels}", "-l:histogram.cuda.so", f"-Xlinker=-rpath,{kernels}"]
    command = ["nvcc", "-O2", "-arch=native", "-cudart=shared", f"-I{SOURCE}/runner/include"]
    timed([*command, HERE / source, *module, *options, "-o", output])
    return output


def run_nvbench(program: Path, criterion: str | None) -> tuple[float, dict[int, float]]:
    output = program.with_name(f"{program.name}-{criterion or 'defaults'}.json")
    options = ["--stopping-criterion", criterion] if criterion else []
    wall_s, _ = timed([program, *options, "--json", output])
    times_s = {}
    for state in json.loads(output.read_text())["benchmarks"][0]["states"]:
        (mean,) = (s for s in state["summaries"] if s["tag"] == "nv/cold/time/gpu/mean")
        times_s[int(state["axis_values"][0]["value"])] = float(mean["data"][0]["value"])
    return wall_s, times_s


def run_triton(gpuexp: Gpuexp) -> tuple[float, dict[int, float]]:
    from triton.testing import do_bench

    library = ctypes.CDLL(str(compile_peer(gpuexp, "launcher.cu", "-shared", "-Xcompiler=-fPIC")))
    times_s = {}
    do_bench(lambda: None)  # which imports PyTorch
    began_s = time.perf_counter()
    for size in SIZES:
        library.prepare(ctypes.c_uint64(size))
        times_s[size] = 1e-3 * do_bench(library.launch)
    library.prepare(ctypes.c_uint64(0))
    return time.perf_counter() - began_s, times_s


def repeatability(sweeps: list[dict[int, float]]) -> Iterator[Figure]:
    """Every pair of sweeps gives a median and a worst difference; the middle pair is judged."""
    pairs = [
        [max(first[size] / second[size], second[size] / first[size]) - 1 for size in SIZES]
        for first, second in itertools.combinations(sweeps, 2)
    ]
    for name, limit, values in (
        ("median", 0.005, [statistics.median(pair) for pair in pairs]),
        ("worst", 0.02, [max(pair) for pair in pairs]),
    ):
        figure = at_most(
            f"two sweeps differ, at the {name} size", statistics.median(values), limit, "{:.1%}"
        )
        figure.measured += f" ({min(values):.1%} to {max(values):.1%} over {len(pairs)} pairs)"
        yield figure


def worst_difference(peer: str, sweeps: list[dict[int, float]], theirs: dict[int, float]) -> Figure:
    used = max(
        abs(ours[size] - theirs[size]) / max(0.03 * theirs[size], 0.7e-6)
        for ours in sweeps
        for size in SIZES
    )
    return at_most(f"worst difference from {peer}, of the 3% or 0.7 µs allowed", used, 1, "{:.0%}")


def nvbench(gpuexp: Gpuexp) -> Iterator[Figure]:
    from cuda.bench import get_nvbench_prefix

    prefix = get_nvbench_prefix()
    options = [f"-I{prefix}/include", f"-L{prefix}/lib", f"-Xlinker=-rpath,{prefix}/lib"]
    options.append("-Xlinker=--allow-shlib-undefined")  # the linker may not see the driver's NVML
    program = compile_peer(gpuexp, "nvbench.cu", *options, "-lnvbench")
    runs = [gpuexp.run(f"cub-{i}", cold_spec("histogram", "cub", SIZES)) for i in range(SWEEPS)]
    wall_s = statistics.median(run.wall_s for run in runs)
    defaults_s, theirs = run_nvbench(program, None)
    entropy_s, _ = run_nvbench(program, "entropy")
    for name, peer_s, limit in (("defaults", defaults_s, 1 / 16), ("entropy", entropy_s, 0.5)):
        figure = at_most(f"wall time, over NVBench's with {name}", wall_s / peer_s, limit, "{:.3f}")
        figure.measured += f" ({wall_s:.2f} s against {peer_s:.1f} s)"
        yield figure
    own = gpuexp.write_spec("own-cub", own_histogram_spec())
    _, own_s = (gpuexp.run(f"own-cub-{i}", own).wall_s for i in range(2))
    figure = at_most("the same as own code, run again", own_s / defaults_s, 1 / 8, "{:.3f}")
    figure.measured += f" ({own_s:.2f} s against {defaults_s:.1f} s)"
    yield figure
    sweeps = [run.by_size("device_time_s") for run in runs]
    yield worst_difference("NVBench", sweeps, theirs)
    _, clean = run_nvbench(
        compile_peer(gpuexp, "nvbench_clean.cu", *options, "-lnvbench"), "entropy"
    )
    yield worst_difference("NVBench with a clean cache", sweeps, clean)
    yield from repeatability(sweeps)
    triton_s, by_triton = run_triton(gpuexp)
    yield Figure("wall time of Triton's do_bench, once PyTorch is loaded", f"{triton_s:.1f} s")
    for size in SIZES[::2]:
        times = (f"{1e6 * each[size]:.2f}" for each in (sweeps[0], theirs, clean, by_triton))
        what = f"µs at 2^{size.bit_length() - 1}: gpuexp, NVBench, NVBench clean, Triton"
        yield Figure(what, ", ".join(times))


def profile_s(gpuexp: Gpuexp, spec: Path) -> float:
    command = "ncu --clock-control none --cache-control all --metrics gpu__time_duration.sum --csv"
    command += " --print-units base --nvtx --nvtx-include gpuexp/"
    # Nsight Compute empties the caches itself.
    _, done = timed([*command.split(), gpuexp.program, spec, "--profile", "--set", "cache=warm"])
    kernels = csv.DictReader(line for line in done.stdout.splitlines() if line.startswith('"'))
    return 1e-9 * sum(float(row["Metric Value"].replace(",", "")) for row in kernels)


def ncu(gpuexp: Gpuexp) -> Iterator[Figure]:
    for workload, variant, size in PROFILED:
        name = f"ncu-{workload}-{variant}"
        spec = gpuexp.write_spec(name, cold_spec(workload, variant, [size]))
        ours_s = gpuexp.run(name, spec).by_size("device_time_s")[size]
        each_s = [profile_s(gpuexp, spec) for _ in range(PROFILES)]
        excess = ours_s / statistics.median(each_s) - 1
        theirs = ", ".join(f"{1e6 * time_s:.1f}" for time_s in sorted(each_s))
        yield Figure(
            f"`{workload}` gpu/{variant} at 2^{size.bit_length() - 1}, against Nsight Compute",
            f"{excess:+.1%} ({1e6 * ours_s:.1f} against {theirs} µs)",
            "within 3%",
            abs(excess) <= 0.03,
        )


def overhead(gpuexp: Gpuexp) -> Iterator[Figure]:
    kernel = {"source": str(HERE / "nothing.cu"), "kernel": "nothing", "teardown": "bare_loop"}
    spec = {
        "workload": {"args": [{"name": "out", "type": "i32", "count": 1, "role": "out"}]},
        "sizes": {"from": 1, "to": 40, "step": 1},
        "cpu": {"variants": [{"source": str(HERE / "nothing.c"), "function": "nothing"}]},
        "gpu": {"variants": [kernel], "block": 1, "grid": 1, "modes": "resident"},
        "warmup": 100,
        "repetitions": 100,
        "refine": False,
    }
    run = gpuexp.run("overhead", spec)
    bare_s = [float(text) for text in re.findall(r"bare loop: (\S+)", run.stderr)]
    ours_s = [float(row["median_s"]) for row in run.table("rounds") if "/gpu/" in row["case"]]
    # A traced pass has a teardown too, and its launches are slower.
    untraced_s = sorted(bare_s)[: len(ours_s)]
    added_s = statistics.median(ours_s) - statistics.median(untraced_s)
    yield at_most("added to a bare launch and wait", 1e6 * added_s, 1, "{:.2f} µs")
    call_s = max(float(row["time_s"]) for row in run.table() if row["device"] == "cpu")
    yield at_most("a CPU call that does nothing", 1e9 * call_s, 20, "{:.1f} ns")
