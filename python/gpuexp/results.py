"""A run folder, as Python values."""

import base64
import contextlib
import csv
import html
import importlib
import os
import re
import shutil
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from gpuexp import program
from gpuexp.table import table_of

Row = dict[str, str | int | float | None]

TEXT_COLUMNS = {"case", "machine", "workload", "variant", "reason", "baseline", "flags"}
LAST_LINE = re.compile(r"^Wrote results\.csv.*? report\.html in (.*)\n", re.MULTILINE)
RECORDS = ["run.json", "cases.csv", "rounds.csv", "spec.yaml"]
INNER_RUNS = ["advice", "irregular"]


def read_cell(column: str, text: str) -> str | int | float | None:
    if column not in TEXT_COLUMNS and re.fullmatch(r"-?([\d.]+(e[-+]?\d+)?|inf)", text):
        with contextlib.suppress(ValueError):
            is_real = column.endswith(("_s", "_j")) or column.startswith("speedup")
            return int(text) if text.lstrip("-").isdigit() and not is_real else float(text)
    return text.removeprefix("'") or None


def read_table(path: Path) -> list[Row]:
    with path.open(newline="", encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    return [{column: read_cell(column, text) for column, text in row.items()} for row in rows]


@dataclass(repr=False)
class Run:
    """Its tables are lists of rows, as `pandas.DataFrame` takes them. An empty cell is None."""

    folder: Path
    answer: str
    results: list[Row]
    crossovers: list[Row]
    _shown_by_cell: int | None = field(default=None, compare=False)

    @property
    def failures(self) -> list[Row]:
        """The rows of the cases that were wrong, crashed or timed out."""
        return [row for row in self.results if row["status"] in ("wrong", "crashed", "timeout")]

    @property
    def plots(self) -> dict[str, Path]:
        """The PNG files, by name."""
        return {path.stem: path for path in sorted(self.folder.glob("*.png"))}

    def __repr__(self) -> str:
        return table_of(self.results)

    def _ipython_display_(self) -> None:
        """Shows the run once in a cell, though one that ends in `gpuexp.run(...)` asks twice."""
        shell = program.notebook()
        if not shell:
            print(self.answer)
        elif self._shown_by_cell != shell.execution_count:
            display = importlib.import_module("IPython.display").display
            page = f"<pre>{html.escape(self.answer)}</pre>"
            display({"text/plain": self.answer, "text/html": page}, raw=True)
            if plot := self.plots.get("speedup") or self.plots.get("time"):
                picture = {"image/png": base64.b64encode(plot.read_bytes()).decode()}
                sized = {"image/png": {"width": 640}}
                display(picture | {"text/plain": str(plot)}, metadata=sized, raw=True)
            self._shown_by_cell = shell.execution_count


def read_run(folder: Path, tables: Path, stdout: str) -> Run:
    return Run(
        folder.resolve(),
        LAST_LINE.sub("", stdout).rstrip("\n"),
        read_table(tables / "results.csv"),
        read_table(tables / "crossovers.csv"),
    )


def load(folder: str | os.PathLike[str]) -> Run:
    """Reads a run folder of any release, and leaves it as it is."""
    folder = Path(folder).expanduser()
    if not (folder / "run.json").is_file():
        raise program.Error(f"{folder} is no run folder: it has no run.json")
    with tempfile.TemporaryDirectory() as copy:
        for name in RECORDS:
            if (folder / name).is_file():
                shutil.copyfile(folder / name, Path(copy, name))
        for name in INNER_RUNS:
            if (folder / name).is_dir():
                shutil.copytree(folder / name, Path(copy, name))
        ending = program.call(["report", "--no-plots", copy])
        if not LAST_LINE.search(ending.stdout):
            raise program.Error(ending.stderr.strip().replace(copy, str(folder)), ending.status)
        return read_run(folder, Path(copy), ending.stdout)
