"""Running gpuexp in a scratch folder, and reading what it leaves."""

import csv
import functools
import json
import os
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

os.environ["GPUEXP_LOCK"] = "none"

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ["GPUEXP_BUILD"])
PROGRAM = BUILD / "gpuexp"
MODULES = BUILD / "tests" / "modules"
SCRIPTED = {"GPUEXP_DEVICE": str(MODULES / "device-scripted.so")}
COARSE_CLOCK = {"SCRIPTED_COARSE": "1"}  # far cheaper, where no call has a price
UNTRACED = {"SCRIPTED_FAIL": "trace_begin"}
NO_GPU = {"CUDA_VISIBLE_DEVICES": ""}
SIMD_LEVELS = ["portable", "avx2", "avx512"]
ON_ONE_CORE = ["taskset", "-c", str(min(os.sched_getaffinity(0)))]
ONE_CALL = {"rounds": 1, "warmup": 1, "repetitions": 1}
TALLY = {
    "workload": str(MODULES / "tally.so"),
    "sizes": [100, 10_000, 1_000_000],
    "params": {"item_ns": 0.5},
    "cpu": {"threads": 1},
    "rounds": 2,
    "refine": False,
}


def read_table(path):
    with open(path, newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rsplit(")", 1)[1].split()[0] != "Z"
    except OSError:
        return False


def own_flags(row):
    """Without those that depend on what else a real machine is doing."""
    return [
        flag for flag in row["flags"].split(";") if flag and not flag.startswith(("cpu-", "gpu-"))
    ]


def counts_of(row):
    return [
        int(row[name]) for name in ("kernels", "copies", "copied_bytes", "waits", "allocations")
    ]


class Run:
    def __init__(self, process, folder):
        self.status, self.stdout, self.stderr = process.returncode, process.stdout, process.stderr
        self.folder = folder

    def table(self, name):
        return read_table(self.folder / f"{name}.csv")

    @property
    def manifest(self):
        return json.loads((self.folder / "run.json").read_text())

    def rows(self, **columns):
        return [
            row
            for row in self.table("results")
            if all(row[name] == str(value) for name, value in columns.items())
        ]

    def row(self, **columns):
        (only,) = self.rows(**columns)
        return only


class ProgramTest(unittest.TestCase):
    environment = {}

    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        self.count = 0

    def gpuexp(self, *arguments, env=None, status=0, program=PROGRAM, prefix=(), cwd=None):
        process = subprocess.run(
            [*prefix, program, *map(str, arguments)],
            cwd=cwd or self.folder,
            env=self.environment_with(env),
            capture_output=True,
            encoding="utf-8",
            check=False,
        )
        self.assertEqual(process.returncode, status, process.stdout + process.stderr)
        return process

    def environment_with(self, env):
        """None removes a variable."""
        merged = os.environ | self.environment | (env or {})
        return {name: value for name, value in merged.items() if value is not None}

    def start(self, *arguments, env=None, prefix=(), stderr=subprocess.DEVNULL):
        process = subprocess.Popen(
            [*prefix, PROGRAM, *map(str, arguments)],
            cwd=self.folder,
            env=self.environment_with(env),
            stdout=subprocess.DEVNULL,
            stderr=stderr,
        )
        self.addCleanup(process.kill)
        return process

    def write_spec(self, spec, name="spec.yaml"):
        """A spec is a dict, text or bytes."""
        text = json.dumps(spec, ensure_ascii=False) if isinstance(spec, dict) else spec
        (self.folder / name).write_bytes(text.encode() if isinstance(text, str) else text)
        return name

    def measure(self, spec, *options, plots=False, verbose=True, **settings):
        self.count += 1
        output = self.folder / f"run{self.count}"
        path = spec if isinstance(spec, Path) else self.write_spec(spec)
        options += ("--no-plots",) * (not plots) + ("--verbose",) * verbose
        return Run(self.gpuexp(path, "-o", output, *options, **settings), output)

    def measure_at_each_simd_level(self, spec):
        """Threads spin as they wait, which is dear on a busy machine unless they share a core.

        The levels share their threading, so it is enough that one has threads run side by side.
        """
        for level in SIMD_LEVELS:
            prefix = () if level == SIMD_LEVELS[-1] else ON_ONE_CORE
            yield level, self.measure(spec, env={"GPUEXP_SIMD": level}, prefix=prefix)

    def assert_all_ok(self, run):
        self.assertTrue(run.rows())
        self.assertEqual([(r["case"], r["reason"]) for r in run.rows() if r["status"] != "ok"], [])

    def assert_near(self, text, expected, within=0.01):
        self.assertAlmostEqual(float(text), expected, delta=within * expected)


@functools.cache
def why_no_gpu():
    spec = SOURCE / "experiments" / "histogram-1e9.yaml"
    command = [PROGRAM, "check", spec, "--set", "sizes=1"]
    return subprocess.run(command, capture_output=True, text=True, check=True).stderr


class GpuTest(ProgramTest):
    def setUp(self):
        if why_no_gpu():
            self.skipTest(why_no_gpu().strip())
        super().setUp()
