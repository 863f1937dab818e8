"""gpuexp.run"""

import os
import re
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from gpuexp import private, program, spec
from gpuexp.results import LAST_LINE, Run, read_run
from gpuexp.sources import Sources

HAS_RESULTS = (0, 1, 3, 5)  # of the exit statuses


def without_place(line: str) -> str:
    """Drops an error's line and column, which are in a generated spec that the user never saw."""
    return re.sub(r"^(-:\d+:\d+|--set [^:]*:\d+): ", "", line)


def run(
    path: str | os.PathLike[str] | None = None,
    /,
    *,
    inputs: spec.Function | spec.Variant | None = None,
    sizes: int | str | Iterable[int | str] | Mapping[str, Any] | None = None,
    cpu: spec.Side | None = None,
    gpu: spec.Side | None = None,
    output: str | os.PathLike[str] | None = None,
    quick: bool = False,
    quiet: bool = False,
    verbose: bool = False,
    **keys: Any,
) -> Run:
    """Measures an experiment, shows its answer and gives its run.

    `inputs` makes the inputs for a size, and `cpu` and `gpu` have the variants. Other keywords are
    a spec's keys. With the `path` of a spec, they override that spec's. `output` names the run
    folder, `quick` gives a rough answer sooner, `quiet` shows nothing, and `verbose` gives the
    whole answer.

    A case that fails is in the run's `failures`. Raises Error if there is no run.
    """
    named = {"inputs": inputs, "sizes": sizes, "cpu": cpu, "gpu": gpu}
    keys = {key: value for key, value in named.items() if value is not None} | keys
    arguments = ["run", *["--quick"] * quick, *["--no-plots"] * (not program.can_plot())]
    arguments += ["--verbose"] * verbose
    arguments += ["--output", os.path.expanduser(output)] if output else []
    sources, text = Sources(), ""
    if path is None:
        text = sources.as_json(spec.build(keys, sources))
    else:
        for key, value in spec.overrides(keys, sources).items():
            arguments += ["--set", f"{key}={sources.as_json(value)}"]
    arguments.append("-" if path is None else os.path.abspath(path))
    ending = program.call(arguments, not quiet, without_place, text)
    private.tidy()
    written = LAST_LINE.search(ending.stdout)
    if not written or ending.status not in HAS_RESULTS:
        said = LAST_LINE.sub("", ending.stdout) + ending.stderr
        raise program.Error(said.strip() or f"gpuexp ended with {ending.status}", ending.status)
    folder = Path(os.path.expanduser(output) if output else written[1])
    finished = read_run(folder, folder, ending.stdout)
    if not quiet:
        finished._ipython_display_()
        print(f"Wrote the results and a report in {written[1]}")
        if not program.can_plot():
            print(program.NO_PLOTS, file=sys.stderr)
    return finished
