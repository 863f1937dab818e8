"""The files that some sources depend on, and that a run does not keep."""

import os
import sys
import sysconfig
from pathlib import Path
from typing import Any

from gpuexp_worker.origin import MARKER, origin_of


def watch_opening() -> set[str]:
    """Gives a set that fills with the paths which this process reads, or loads as libraries."""
    opened: set[str] = set()

    def note(event: str, arguments: tuple[Any, ...]) -> None:
        is_read = event == "open" and arguments[2] & os.O_ACCMODE == os.O_RDONLY
        if (is_read or event == "ctypes.dlopen") and isinstance(arguments[0], str | os.PathLike):
            opened.add(os.path.abspath(arguments[0]))

    sys.addaudithook(note)
    return opened


def is_installed(path: Path) -> bool:
    homes = (sysconfig.get_path("stdlib"), Path(__file__).parent)
    return bool({"site-packages", "dist-packages", "__pycache__"} & set(path.parts)) or any(
        path.is_relative_to(home) for home in homes
    )


def local_records() -> dict[str, str]:
    """A package that was installed from a folder or a repository changes under one version."""
    marks = [
        mark for folder in sys.path for mark in Path(folder).glob("*.dist-info/direct_url.json")
    ]
    names = {mark.parent.name.partition("-")[0]: mark.with_name("RECORD") for mark in marks}
    return {f"the package {name}": str(path) for name, path in names.items() if name in sys.modules}


def files_of(opened: set[str], kept: list[Path], root: Path) -> dict[str, str]:
    """By their names in a message."""
    modules = [each for name, each in sys.modules.copy().items() if name != "__main__"]
    paths = {Path(vars(each).get("__file__") or "") for each in modules if type(each) is type(sys)}
    paths |= {path for path in map(Path, opened.copy()) if path.is_relative_to(root)}
    paths -= {*kept, *map(origin_of, kept)}
    own = [
        path for path in paths if not is_installed(path) and path.name != MARKER and path.is_file()
    ]
    return {str(path): str(path) for path in sorted(own)} | local_records()
