"""Tests of `cpu-load` see the real machine, which other tests and programs use too."""

import contextlib
import os
import unittest
from pathlib import Path

LEAST_FLAGGED_S = 0.1  # half a core, for the shortest window that gpuexp judges


def others_cpu_s():
    """Of all but this process and those that it has waited for."""
    user, nice, system, _, _, *interrupts = map(int, Path("/proc/stat").read_text().split()[1:8])
    return (user + nice + system + sum(interrupts)) / os.sysconf("SC_CLK_TCK") - sum(os.times()[:4])


@contextlib.contextmanager
def on_a_quiet_machine():
    before_s = others_cpu_s()
    yield
    if others_cpu_s() - before_s > LEAST_FLAGGED_S:
        raise unittest.SkipTest("other programs really were using the machine")
