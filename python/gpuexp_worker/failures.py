"""What goes wrong, in the user's terms."""

import traceback
from pathlib import Path

from gpuexp_worker.origin import origin_of

OWN_FOLDER = str(Path(__file__).parent)
LONGEST_REASON = 300


class Mistake(Exception):
    """Its message says it all, so it has no traceback."""


def is_library(path: str) -> bool:
    return path.startswith("<") or "-packages/" in path or "/lib/python3" in path


def explain(error: BaseException) -> dict[str, str]:
    """One line for a case's reason, and a traceback with none of gpuexp's frames."""
    if isinstance(error, Mistake):
        return {"problem": str(error)}
    summary = traceback.TracebackException.from_exception(error)
    summary.stack[:] = [
        frame for frame in summary.stack if not frame.filename.startswith(OWN_FOLDER)
    ]
    text = "".join(summary.format()).rstrip()
    own = [frame for frame in summary.stack if not is_library(frame.filename)]
    for path in {frame.filename for frame in own}:
        text = text.replace(f'"{path}"', f'"{origin_of(Path(path))}"')
    message = str(error).strip().partition("\n")[0][:LONGEST_REASON]
    place = f" ({Path(own[-1].filename).name}, line {own[-1].lineno})" if own else ""
    reason = f"{type(error).__name__}{': ' if message else ''}{message}{place}"
    return {"problem": reason, "traceback": text}
