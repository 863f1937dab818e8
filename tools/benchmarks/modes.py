"""The modes with slots against bare loops and the link, and energy from run to run."""

import re
import statistics
from collections.abc import Iterator
from typing import Any

from benchmarks.harness import HERE, Figure, Gpuexp, at_least, at_most

SHORT, LONG = 2**12, 2**21
ENERGY_RUNS = 3


def doubling(modes: list[str], sizes: list[int], **keys: Any) -> dict[str, Any]:
    """`keys` are the variant's."""
    slots = 32 if modes == ["overlapped"] else 16
    args = [
        {"name": "n", "type": "i64", "value": "size"},
        {"name": "x", "type": "f32", "count": "n", "role": "in"},
        {"name": "y", "type": "f32", "count": "n", "role": "out"},
        {"name": "calls", "type": "i64", "value": f"{slots} + {96 - slots} * (n <= {SHORT})"},
    ]
    kernel = {"source": str(HERE / "bare_modes.cu"), "kernel": "twice", "args": ["n", "x", "y"]}
    gpu = {"variants": [kernel | keys], "block": 256, "modes": modes}
    return {"workload": {"args": args}, "sizes": sizes, "cpu": "none", "gpu": gpu}


def modes(gpuexp: Gpuexp) -> Iterator[Figure]:
    for mode in ("queued", "graph", "overlapped", "mapped"):
        teardown = {"function": f"bare_{mode}", "args": ["n", "calls"]}
        method = {"rounds": 5, "warmup": 15, "repetitions": 15}
        run = gpuexp.run(
            f"bare-{mode}", doubling([mode], [SHORT, LONG], teardown=teardown) | method
        )
        for size, ours_s in run.by_size("time_s").items():
            found = re.findall(rf"bare loop at {size}: (\S+)", run.stderr)
            bare_s = statistics.median(map(float, found))
            yield Figure(
                f"`{mode}` at 2^{size.bit_length() - 1}, against a bare loop",
                f"{ours_s / bare_s - 1:+.1%} ({1e6 * ours_s:.2f} against {1e6 * bare_s:.2f} µs)",
                "within 5% or 0.3 µs",
                abs(ours_s - bare_s) <= max(0.05 * bare_s, 0.3e-6),
            )


def overlap(gpuexp: Gpuexp) -> Iterator[Figure]:
    size = 2**24
    run = gpuexp.run("overlap", doubling(["overlapped"], [size]) | {"rounds": 3})
    rate = 8 * size / run.by_size("time_s")[size]
    link = run.manifest()["ceilings"]["two_way_bytes_per_s"]
    figure = at_least("64 MiB up and down, of the link's two-way rate", rate / link, 0.9, "{:.0%}")
    figure.measured += f" ({rate / 1e9:.1f} against {link / 1e9:.1f} GB/s)"
    yield figure


def energy(gpuexp: Gpuexp) -> Iterator[Figure]:
    sizes = [SHORT, 2**26]
    spec = doubling(["resident"], sizes) | {"rounds": 3}
    runs = [gpuexp.run(f"energy-{i}", spec | {"energy": True}) for i in range(ENERGY_RUNS)]
    for size in sizes:
        each_j = [run.by_size("energy_j")[size] for run in runs]
        what = (
            f"joules of a call at 2^{size.bit_length() - 1}: the most over the least of three runs"
        )
        figure = at_most(what, max(each_j) / min(each_j) - 1, 0.03, "{:.1%}")
        figure.measured += f" ({', '.join(f'{1e3 * joules:.3g}' for joules in each_j)} mJ)"
        yield figure
    sampling_s = [
        sum(float(row["sampling_s"]) for row in run.table("rounds")) / len(sizes) for run in runs
    ]
    yield at_most("all the sampling of a case, with its energy", max(sampling_s), 1, "{:.2f} s")
