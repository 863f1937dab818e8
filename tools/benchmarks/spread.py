"""Whether answers hold from one run to the next."""

import statistics
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from benchmarks.harness import SOURCE, Figure, Gpuexp, Row, at_most

HISTOGRAM_RUNS = 5


def twins(gpuexp: Gpuexp) -> Iterator[Figure]:
    def pair(source: str, **keys: Any) -> list[dict[str, Any]]:
        keys["source"] = str(SOURCE / "experiments/saxpy" / source)
        return [keys | {"name": name} for name in ("one", "other")]

    arguments = [
        {"name": "n", "type": "i64", "value": "size"},
        {"name": "a", "type": "f32", "value": 2.5},
        {"name": "x", "type": "f32", "count": "size", "role": "in"},
        {"name": "y", "type": "f32", "count": "size", "role": "inout"},
    ]
    spec = {
        "workload": {"args": arguments},
        "sizes": {"from": "1Ki", "to": "1Mi", "count": 60},
        "refine": False,
        "cpu": "none",
        "gpu": "none",
    }
    sides = {
        "cpu": {"variants": pair("saxpy.c", function="saxpy", threaded=True), "threads": "all"},
        "gpu": {"variants": pair("saxpy.cu", kernel="saxpy"), "modes": "resident"},
    }
    for device, side in sides.items():
        run = gpuexp.run(f"twins-{device}", spec | {device: side, "baseline": f"{device}/one"})
        rows = [row for row in run.table() if row["variant"] == "other"]
        differ = sum(not float(row["speedup_lo"]) <= 1 <= float(row["speedup_hi"]) for row in rows)
        yield Figure(
            f"identical {device.upper()} variants are called different",
            f"at {differ} of {len(rows)} sizes",
            "1 in 20 at most",
            20 * differ <= len(rows),
        )


def histogram(gpuexp: Gpuexp) -> Iterator[Figure]:
    spec = SOURCE / "experiments/histogram.yaml"
    runs = [gpuexp.run(f"histogram-{i}", spec, plots=True) for i in range(HISTOGRAM_RUNS)]
    walls_s = sorted(run.wall_s for run in runs)
    figure = at_most("`experiments/histogram.yaml`", statistics.median(walls_s), 45, "{:.1f} s")
    figure.measured += f" ({walls_s[0]:.1f} to {walls_s[-1]:.1f} over {len(runs)} runs)"
    yield figure
    answers: dict[tuple[str, str], list[list[Row]]] = defaultdict(lambda: [[] for _ in runs])
    for i, run in enumerate(runs):
        for row in run.table("crossovers"):
            if row["variant"] == "best":
                answers[row["param_bins"], row["mode"]][i].append(row)
    for (bins, mode), each_run in answers.items():
        verdicts = sorted({" then ".join(row["verdict"] for row in rows) for rows in each_run})
        what = f"their `{mode}` verdicts for {bins} bins"
        yield Figure(what, ", ".join(verdicts), "all the same", len(verdicts) == 1)
        if mode == "resident" and verdicts == ["wins-from"]:
            sizes = [float(rows[0]["size"]) for rows in each_run]
            offsets = [size / statistics.mean(sizes) - 1 for size in sizes]
            yield Figure(
                "those crossovers, from their mean",
                f"{min(offsets):+.1%} to {max(offsets):+.1%}",
                "within 10%",
                max(map(abs, offsets)) <= 0.1,
            )
