"""Thread counts on hosts that the test machine is not: with many cores, or two memory nodes."""

import collections
import os
import re

from support.hosts import made_up_host
from support.program import MODULES, SCRIPTED, ProgramTest

# The CPU's call takes 1 ns an item, shared among its threads, and 20 µs to start each. The GPU's
# 100 µs is reached at 80,000 items on one thread, and at 120,000 on two or three.
KNOBS = {
    "workload": str(MODULES / "knobs.so"),
    "sizes": {"from": "8Ki", "to": "8Mi", "times": 4},
    "gpu": {"modes": "resident"},
    "warmup": 1,
    "repetitions": 1,
}


def crossing(run):
    return next(row["size"] for row in run.table("crossovers") if row["variant"] == "best")


def counts(run, **columns):
    return {int(row["threads"]) for row in run.rows(device="cpu", **columns)}


class CountsBetween(ProgramTest):
    def setUp(self):
        super().setUp()
        self.environment = (
            SCRIPTED
            | made_up_host(self.folder / "host")
            | {
                "LD_PRELOAD": str(MODULES / "cores.so"),
                "SCRIPTED_CORES": "8",
                "ASAN_OPTIONS": os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0",
            }
        )

    def test_they_are_tried_near_a_crossing_and_move_it(self):
        run = self.measure(KNOBS)
        self.assertEqual(counts(run, size=2**17), {1, 2, 4, 8})
        self.assertEqual(counts(run, size=2**23), {1, 8})
        self.assert_near(crossing(run), 120_000, 0.03)
        self.assertIn("these thread counts were tried too: 2, 4", run.stdout)

    def test_a_spec_that_gives_threads_or_rounds_gets_no_others(self):
        for given in ({"cpu": {"threads": [1, "all"]}}, {"rounds": 5}):
            with self.subTest(given):
                run = self.measure(KNOBS | given)
                self.assertEqual(counts(run), {1, 8})
                self.assert_near(crossing(run), 80_000, 0.03)

    def test_they_are_not_missing_from_a_run_without_them(self):
        old, new = self.measure(KNOBS), self.measure(KNOBS | {"cpu": {"threads": [1, "all"]}})
        self.assertNotIn("missing", self.gpuexp("compare", old.folder, new.folder).stdout)


class MemoryNodes(ProgramTest):
    def fills_in_later_rounds(self, nodes):
        """The first round has more, for its guards."""
        spec = {
            "workload": KNOBS["workload"],
            "sizes": "256Ki",
            "cpu": {"threads": [1, 2, 3]},
            "gpu": "none",
            "rounds": 3,
        }
        host = made_up_host(self.folder / nodes, {"sys/devices/system/node/has_cpu": nodes})
        run = self.measure(spec, env=SCRIPTED | host | {"KNOBS_TELL": "1"})
        self.assert_all_ok(run)
        self.assertGreater(min(int(row["visits"]) for row in run.table("rounds")), 1)
        return list(collections.Counter(re.findall(r"reference in .*", run.stderr)).values())[1:]

    def test_a_points_data_is_made_once_for_each_thread_count(self):
        once = self.fills_in_later_rounds("0")
        self.assertEqual(len(once), 2)
        self.assertEqual(self.fills_in_later_rounds("0-1"), [3 * fills for fills in once])
