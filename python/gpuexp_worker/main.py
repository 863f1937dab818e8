"""The roles that a process can have."""

import atexit
import contextlib
import io
import os
import sys
from typing import NoReturn, cast

from gpuexp_worker import callee, channel, helper_process, loading, probe_process, zygote
from gpuexp_worker.bridge import load_library


def flush_prints() -> None:
    for stream in sys.stdout, sys.stderr:
        with contextlib.suppress(Exception):  # the user's code may close or replace it
            stream.flush()


def print_whole_lines() -> None:
    """Several processes print at once as they start, and `print` writes in pieces."""
    for stream in sys.stdout, sys.stderr:
        cast(io.TextIOWrapper, stream).reconfigure(line_buffering=True, write_through=False)
    os.register_at_fork(before=flush_prints)


def main(arguments: list[str]) -> NoReturn:
    print_whole_lines()
    # Before any package, so that the process has an OpenMP runtime that is new enough for it.
    try:
        library = load_library()
    except OSError as error:
        channel.send(channel.parent(), {"error": str(error)})
        sys.exit(4)
    loading.track_imports()
    os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    if arguments[0] == "zygote":
        arguments = zygote.serve(library, arguments[1:])
    elif arguments[0] == "unforked-worker":
        # As in a run, the packages load their C++ and CUDA runtimes before the GPU's back end
        # can load the system's, which may be too old for them.
        zygote.import_packages(arguments[4:])
        arguments = ["worker", *arguments[1:4]]
    role, *rest = arguments
    if role == "worker":
        callee.serve(library, rest)
    elif role == "helper":
        helper_process.serve()
    else:
        probe_process.serve()
    # Taking a framework apart takes longer than a round.
    atexit._run_exitfuncs()
    flush_prints()
    os._exit(0)
