"""A run calls its own copies of the sources. These lead back to the user's."""

import functools
from pathlib import Path

MARKER = "gpuexp-origin.txt"


@functools.cache
def origin_of(path: Path) -> Path:
    for folder in (path, *path.parents):
        if (folder / MARKER).is_file():
            return Path((folder / MARKER).read_text(encoding="utf-8")) / path.relative_to(folder)
    return path
