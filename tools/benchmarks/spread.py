"""Whether intervals and answers hold from one run to the next."""

import math
import statistics
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from benchmarks.harness import SOURCE, Figure, Gpuexp, Row, at_least, at_most

RUNS = 20
HISTOGRAM_RUNS = 5


def held_and_widths(rows: list[Row], columns: tuple[str, str, str]) -> tuple[float, list[float]]:
    by_case = defaultdict(list)
    for row in rows:
        if row["baseline"] != row["case"] or columns[0] != "speedup":
            by_case[row["case"]].append([math.log(float(row[column])) for column in columns])
    held, widths = [], []
    for runs in by_case.values():
        total = sum(value for value, _, _ in runs)
        for value, lo, hi in runs if len(runs) > 1 else []:
            held.append(lo <= (total - value) / (len(runs) - 1) <= hi)
            widths.append(math.expm1(hi - value))
    return statistics.mean(held), widths


def intervals(gpuexp: Gpuexp) -> Iterator[Figure]:
    spec = {
        "workload": "histogram",
        "sizes": {"from": "1Ki", "to": "16Mi", "times": 4},
        "refine": False,
    }
    rows = [row for i in range(RUNS) for row in gpuexp.run(f"intervals-{i}", spec).table()]
    for name, columns in (
        ("time", ("time_s", "time_lo_s", "time_hi_s")),
        ("speedup", ("speedup", "speedup_lo", "speedup_hi")),
    ):
        held, widths = held_and_widths(rows, columns)
        what = f"a {name}'s interval holds the mean of {RUNS - 1} other runs"
        yield at_least(what, held, 0.9, "{:.1%}")
    yield at_most("the median speedup interval", statistics.median(widths), 0.1, "±{:.1%}")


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
