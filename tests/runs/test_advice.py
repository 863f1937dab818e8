"""Trying other modes where the GPU loses, by the scripted device's prices."""

import re

from support.inside import inside_spec
from support.own import OwnTest
from support.program import Run

SIZES = {"from": 100, "to": 25_600, "times": 2}


def advised(*gpu, **keys):
    return inside_spec(*gpu, **{"advice": True, "sizes": SIZES, "rounds": 12} | keys)


def own_time_s(run):
    parts = ("prepare_s", "verify_s", "warmup_s", "sampling_s", "guards_s", "trace_s")
    return sum(float(row[part] or 0) for row in run.table("rounds") for part in parts)


class Advice(OwnTest):
    def test_a_graph_is_tried_where_launches_lose(self):
        run = self.measure(advised("plain"))
        # A call costs 1.1 µs in a graph, and the CPU 1 ns for each element.
        self.assertRegex(run.stdout, r"advice +as a CUDA graph it wins from about 1\.1\dk")
        self.assertEqual({row["mode"] for row in run.rows()}, {"", "resident"})
        self.assertEqual({row["mode"] for row in run.table("crossovers")}, {"resident"})
        self.assertEqual(self.gpuexp("report", "-v", run.folder, "--no-plots").stdout, run.stdout)
        processes_s = run.manifest["refinement"]["process_s"]
        tried = Run(
            self.gpuexp("report", run.folder / "advice", "--no-plots"), run.folder / "advice"
        )
        self.assertLess(own_time_s(tried) + processes_s, (own_time_s(run) + 12 * processes_s) / 5)

    def test_queueing_is_the_way_out_for_what_cannot_be_captured(self):
        stdout = self.measure(advised("on_default_stream")).stdout
        self.assertIn("a CUDA graph is no way out for gpu/on_default_stream: it cannot be", stdout)
        self.assertRegex(stdout, r"queued with one wait it wins from about 4\.\d\dk")

    def test_a_gain_that_is_not_enough(self):
        run = self.measure(
            advised("plain", modes=["pageable"], sizes={"from": 20000, "to": 40000, "step": 5000})
        )
        self.assertRegex(run.stdout, r"from pinned memory, at the sizes tried: GPU wins")
        stdout = self.measure(
            advised("in_slices", sizes={"from": 100, "to": 1000, "step": 100})
        ).stdout
        gain = re.search(r"a CUDA graph gives (\S+)× at \S+, which is not enough", stdout)
        self.assert_near(gain[1], 807 / 200.6)

    def test_a_failure_there_has_no_say_in_the_exit_status(self):
        self.assertIn("a CUDA graph failed for", self.measure(advised("shares_its_job")).stdout)

    def test_nothing_is_tried_without_a_cause_that_a_mode_meets_or_when_told(self):
        for spec in (
            advised("reads_back", "allocates", sizes=100, rounds=1),
            advised("plain", modes=["resident", "graph"], sizes=100, rounds=1),
            advised("plain", advice=False, sizes=100, rounds=1),
        ):
            run = self.measure(spec)
            self.assertEqual(run.manifest["advice"], "none")
            self.assertFalse((run.folder / "advice").exists())

    def test_a_short_run_says_that_it_had_no_time(self):
        run = self.measure(advised("plain", sizes=100, rounds=1))
        self.assertEqual(run.manifest["advice"], "out-of-time")
        self.assertIn("Other modes were not tried", run.stdout)
