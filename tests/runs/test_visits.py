"""A round's samples of a short call come from several visits. No real time is read."""

import os
import re
import statistics
import subprocess
from pathlib import Path

from support.program import MODULES, SCRIPTED, ProgramTest, wait_until

SPEC = {
    "workload": str(MODULES / "tally.so"),
    "sizes": 1000,
    "cpu": {"threads": 1},
    "gpu": {"modes": "resident"},
    "rounds": 2,
    "refine": False,
}
CPU_S, GPU_S = 10e-6, 10.1e-6


def with_variant(name, **keys):
    return SPEC | {"cpu": {"variants": name}, "gpu": {"variants": name, "modes": "resident"}} | keys


def visits(run):
    return {row["case"].split("size=")[1]: int(row["visits"]) for row in run.table("rounds")}


class Visits(ProgramTest):
    environment = SCRIPTED | {"TALLY_QUICK_SETUP": "1"}

    def test_one_unlucky_visit_does_not_decide_a_time(self):
        run = self.measure(with_variant("unlucky_at_first", params={"slow_factor": 3}))
        self.assert_near(run.row(device="cpu")["time_s"], CPU_S)
        self.assert_near(run.row(device="gpu")["time_s"], GPU_S, 0.002)
        self.assertEqual(sorted(visits(run).values()), [4, 10])

    def test_a_round_s_figures_are_those_of_its_samples(self):
        run = self.measure(with_variant("unlucky_at_first"), "--samples")
        for row in run.table("rounds"):
            times_s = [
                float(sample["time_s"])
                for sample in run.table("samples")
                if (sample["case"], sample["round"]) == (row["case"], row["round"])
            ]
            self.assertEqual(len(times_s), int(row["samples"]))
            self.assertEqual(len(times_s) % int(row["visits"]), 0)
            self.assert_near(row["median_s"], statistics.median(times_s), 1e-6)
            self.assert_near(row["max_s"], max(times_s), 1e-6)

    def test_every_visit_keeps_its_slow_start_out(self):
        for name in ("slow_flat", "slow_falling"):
            params = {"item_ns": [10, 900], "slow_factor": [1.1, 1.3, 20]}
            for row in self.measure(with_variant(name, params=params)).rows(device="cpu"):
                with self.subTest(row["case"]):
                    self.assert_near(row["time_s"], 1e-6 * float(row["param_item_ns"]))

    def test_a_slow_start_of_many_short_calls_stays_out(self):
        run = self.measure(with_variant("slow_for_many", gpu="none", params={"slow_factor": 1.3}))
        self.assert_near(run.row()["time_s"], CPU_S)

    def test_a_fall_within_one_later_visit_is_noise(self):
        run = self.measure(with_variant("falls_in_one_visit", gpu="none"))
        self.assertEqual(run.row()["flags"], "")
        self.assert_near(run.row()["time_s"], CPU_S)
        warmups = [
            r.table("rounds")[0]["warmup_calls"]
            for r in (run, self.measure(SPEC | {"gpu": "none"}))
        ]
        self.assertEqual(*warmups)

    def test_every_visit_is_checked(self):
        run = self.measure(with_variant("wrong_when_revisited", gpu="none"), "--samples", status=1)
        self.assertEqual((run.row()["status"], run.row()["time_s"]), ("wrong", ""))
        self.assertEqual(run.table("samples"), [])

    def test_transfers_wait_for_another_stream_in_every_visit(self):
        run = self.measure(SPEC | {"sizes": 500_000, "gpu": {"variants": "other_stream"}})
        self.assert_all_ok(run)
        self.assertEqual(visits(run)["500000/gpu/other_stream/pinned"], 4)

    def test_of_long_calls_only_a_cheap_baseline_is_revisited(self):
        spec = SPEC | {"params": {"item_ns": 5000}, "gpu": "none", "baseline": "best"}
        slow = {"variants": ["good", "unlucky_at_first"], "threads": 1}
        self.assertEqual(set(visits(self.measure(spec)).values()), {1})
        spec["params"]["slow_factor"] = 100
        self.assertEqual(
            visits(self.measure(spec | {"cpu": slow})),
            {"1000/cpu/good/threads=1": 4, "1000/cpu/unlucky_at_first/threads=1": 1},
        )

    def test_a_dear_setup_or_the_spec_s_own_counts_mean_one_visit(self):
        runs = [self.measure(SPEC | keys) for keys in ({"warmup": 3}, {"repetitions": 3})]
        for run in [*runs, self.measure(SPEC, env={"TALLY_QUICK_SETUP": None})]:
            self.assertEqual(set(visits(run).values()), {1})

    def test_a_lone_thread_changes_its_core_only_where_the_cores_are_alike(self):
        run = self.measure(with_variant("reports_team", gpu="none", rounds=5))
        cpus = set(re.findall(r"team of 1 for 1: 1 allowed, on (\d+)", run.stderr))
        system = Path("/sys/devices/system")
        are_alike = not (system / "cpu/cpu0/cpufreq/scaling_governor").exists() and not any(
            re.search("[,-]", path.read_text()) for path in system.glob("node/has_cpu")
        )
        self.assertEqual(len(cpus) > 1, are_alike and len(os.sched_getaffinity(0)) > 1)

    def test_a_large_input_reaches_the_gpu_whole(self):
        self.assert_all_ok(self.measure(SPEC | {"sizes": 13_000_001, "cpu": "none", "rounds": 1}))


class Standby(ProgramTest):
    environment = SCRIPTED | {"GPUEXP_LOCK": "turns", "SCRIPTED_UUID": "GPU-1"}

    def workers_during(self, mode):
        spec = SPEC | {"cpu": "none", "gpu": {"variants": "hangs", "modes": mode}}
        with self.start(self.write_spec(spec), "--no-plots") as process:
            wait_until((self.folder / "hanging").exists)
            children = subprocess.check_output(["pgrep", "-P", str(process.pid)])
            process.kill()
        return len(children.split())

    def test_an_idle_process_keeps_the_driver_started(self):
        self.assertEqual(self.workers_during("resident"), 3)  # with the planner and the variant's

    def test_a_first_call_has_the_driver_to_itself(self):
        self.assertEqual(self.workers_during("first-call"), 1)
