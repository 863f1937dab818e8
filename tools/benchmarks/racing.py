"""What `rounds: auto` saves, against a release that gives every case five rounds."""

import math
import statistics
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from typing import Any

from benchmarks.harness import SOURCE, Figure, Gpuexp, Row, Run, at_least, at_most

PAIRS = 3
STENCIL = SOURCE / "experiments/stencil"
BLOCKS = [
    f"{x}x{y}"
    for x in (16, 32, 48, 64, 96, 128, 192, 256, 384, 512)
    for y in (1, 2, 3, 4, 6, 8, 12, 16)
    if x * y <= 1024
]
TUNING: dict[str, Any] = {
    "workload": {
        "name": "stencil",
        "args": [
            {"name": "n", "type": "i32", "value": "size"},
            {"name": "in", "type": "f32", "count": "n * n", "role": "in"},
            {"name": "out", "type": "f32", "count": "n * n", "role": "out"},
        ],
    },
    "sizes": 4096,
    "params": {"tile": {"from": 1, "to": 10, "step": 1}},
    "cpu": {
        "variants": {"source": str(STENCIL / "stencil.c"), "function": "stencil", "threaded": True},
        "threads": "all",
    },
    "gpu": {
        "variants": {
            "source": str(STENCIL / "stencil.cu"),
            "kernel": "stencil",
            "defines": {"TILE": "tile"},
            "shared_bytes": "4 * (block_x + 2) * (block_y * tile + 2)",
        },
        "block": BLOCKS,
        "grid": {"x": "ceil(n / block_x)", "y": "ceil(n / (block_y * tile))"},
        "modes": "resident",
    },
}


def answers(runs: list[Run]) -> dict[str, list[list[Row]]]:
    """Each GPU series' rows of crossovers.csv, in each run."""
    found: dict[str, list[list[Row]]] = defaultdict(lambda: [[] for _ in runs])
    for i, run in enumerate(runs):
        for row in run.table("crossovers"):
            if row["device"] == "gpu":
                found[f"{row['param_bins']} bins, {row['variant']}, {row['mode']}"][i].append(row)
    return found


def verdicts(each_run: list[list[Row]]) -> set[str]:
    return {" then ".join(row["verdict"] for row in rows) for rows in each_run}


def median_half_width(each_run: list[list[Row]]) -> float:
    ratios = [float(rows[0]["size_hi"]) / float(rows[0]["size_lo"]) for rows in each_run]
    return math.sqrt(statistics.median(ratios)) - 1


def compare_answers(old: list[Run], new: list[Run]) -> Iterator[Figure]:
    """A verdict is clear if it is the same in each of the release's runs."""
    now = answers(new)
    clear = {
        series: each_run
        for series, each_run in answers(old).items()
        if len(verdicts(each_run)) == 1 and verdicts(each_run) != {"unresolved"}
    }
    other = [series for series in clear if verdicts(now[series]) != verdicts(clear[series])]
    measured = f"{len(clear) - len(other)} of {len(clear)}"
    measured += "".join(f"; {series}: {', '.join(verdicts(now[series]))}" for series in other)
    yield Figure("clear verdicts that are the same in every run", measured, "all", not other)
    for series, each_run in clear.items():
        if verdicts(each_run) == {"wins-from"} and series not in other:
            was, width = median_half_width(each_run), median_half_width(now[series])
            yield at_most(f"the crossover's interval: {series}", width, was, "±{:.1%}")


def racing(gpuexp: Gpuexp) -> Iterator[Figure]:
    spec = SOURCE / "experiments/histogram.yaml"
    old, new = [], []
    for i in range(PAIRS):
        old.append(gpuexp.as_released().run(f"racing-released-{i}", spec, plots=True))
        new.append(gpuexp.run(f"racing-{i}", spec, plots=True))
    was_s, now_s = (statistics.median(run.wall_s for run in runs) for runs in (old, new))
    figure = at_most("`experiments/histogram.yaml`: its time", now_s / was_s, 0.75, "{:.2f}")
    figure.measured += f" ({now_s:.1f} s against {was_s:.1f} s)"
    yield figure
    yield from compare_answers(old, new)
    was, now = (max(run.peak_bytes for run in runs) / 2**30 for runs in (old, new))
    figure = at_most("its peak memory", now / was, 1.1, "{:.2f}")
    figure.measured += f" ({now:.2f} GiB against {was:.2f} GiB)"
    yield figure


def measuring_s(run: Run) -> float:
    started, ended = (
        datetime.strptime(run.manifest()[key], "%Y-%m-%dT%H:%M:%S.%fZ")
        for key in ("started", "ended")
    )
    return (ended - started).total_seconds()


def tuning(gpuexp: Gpuexp) -> Iterator[Figure]:
    exhaustive = gpuexp.as_released().run("tuning-released", TUNING)
    tuned = gpuexp.run("tuning", TUNING | {"tune": "tile"})
    times_s = {
        row["case"]: float(row["time_s"]) for row in exhaustive.table() if row["device"] == "gpu"
    }
    (winner,) = (row["case"] for row in tuned.table() if row["launch_rank"] == "best")
    yield at_least("settings of a stencil", len(times_s), 500)
    excess = times_s[winner] / min(times_s.values()) - 1
    yield at_most("the winner, over the best of the exhaustive run", excess, 0.02, "{:.1%}")
    was_s, now_s = measuring_s(exhaustive), measuring_s(tuned)
    figure = at_most("the measuring time", now_s / was_s, 0.25, "{:.2f}")
    figure.measured += f" ({now_s:.1f} s against {was_s:.1f} s)"
    yield figure
