"""gpuexp submit, against real Slurm daemons."""

import contextlib
import json
import re
import unittest

from support.program import SCRIPTED, TALLY, ProgramTest, read_table, wait_until
from support.slurm import DAEMONS, cluster, slurm

SPEC = TALLY | {
    "name": "it's 100% $(night)",
    "sizes": [100, 10_000],
    "params": {"item_ns": [1, 2, 3]},
}


@unittest.skipUnless(all(DAEMONS.values()), "needs slurmctld, slurmd and munge")
class Slurm(ProgramTest):
    @classmethod
    def setUpClass(cls):
        stack = contextlib.ExitStack()
        cls.addClassCleanup(stack.close)
        cls.environment = SCRIPTED | stack.enter_context(cluster())

    def submit(self, spec, *options, env=None):
        stdout = self.gpuexp(
            "submit", self.write_spec(spec), "--no-plots", *options, "--", "-p", "nightly", env=env
        ).stdout
        return re.search(
            r"job (\d+) has .* job (\d+) merges them. The logs are in (.*)", stdout
        ).groups()

    def wait_for(self, job):
        """Gives its exit status."""
        wait_until(lambda: slurm(self.environment, "squeue", "-h") == "", 120)
        return int(
            re.search(r"ExitCode=(\d+)", slurm(self.environment, "scontrol", "show", "job", job))[1]
        )

    def test_three_shards_give_the_cases_of_one_machine_and_then_a_verdict(self):
        whole = self.measure(SPEC)
        array, merge, _ = self.submit(SPEC, "--compare", "--tag", "abc")
        self.assertEqual(self.wait_for(merge), 0)
        shown = slurm(self.environment, "scontrol", "show", "job", f"{array}_3")
        self.assertRegex(shown, r"(?s)NumCPUs=2.*gpu:1")
        latest = self.folder / "results" / SPEC["name"] / "latest"
        merged = read_table(latest / "results.csv")
        self.assertEqual(
            [(row["case"], row["status"]) for row in merged],
            [(row["case"], "ok") for row in whole.rows()],
        )
        self.assertEqual(json.loads((latest / "run.json").read_text())["tag"], "abc")
        _, merge, _ = self.submit(
            SPEC, "--compare", "--shards", "1", env={"SCRIPTED_SLOWDOWN": "100"}
        )
        self.assertEqual(self.wait_for(merge), 3)

    def test_the_merge_runs_when_the_shards_fail(self):
        _, merge, logs = self.submit(SPEC, "--shards", "1", env={"SCRIPTED_FAIL": "open"})
        self.assertEqual(self.wait_for(merge), 4)
        self.assertIn("a GPU is required", (self.folder / logs / "shard-1.log").read_text())
        self.assertIn("no shard began", (self.folder / logs / "merge.log").read_text())

    def test_a_requeued_shard_keeps_its_rounds(self):
        spec = SPEC | {"cpu": {"variants": ["good", "hangs_once"], "threads": 1}}
        array, merge, logs = self.submit(spec, "--shards", "1")
        wait_until((self.folder / "hanging").exists)
        rounds = self.folder / logs / "1/rounds.csv"
        before = rounds.read_text()
        self.assertGreater(before.count("\n"), 1)
        self.assertEqual(slurm(self.environment, "scontrol", "requeue", f"{array}_1"), "")
        wait_until(
            lambda: slurm(self.environment, "squeue", "-h", "-j", array, "-o", "%T") == "PENDING"
        )
        # Slurm refuses a launch in the second in which it revoked the last one.
        slurm(self.environment, "scontrol", "update", f"JobId={array}_1", "StartTime=now+2")
        status = self.wait_for(merge)
        self.assertEqual(status, 0, [log.read_text() for log in (self.folder / logs).glob("*.log")])
        self.assertTrue(rounds.read_text().startswith(before))
        self.assertIn("30 cases: 30 ok", (self.folder / logs / "merge.log").read_text())

    def test_waiting_gives_the_merges_status_and_keeps_a_shard_with_a_failed_case(self):
        spec = self.write_spec(SPEC | {"cpu": {"variants": ["good", "errs"], "threads": 1}})
        options = ("--no-plots", "--shards", "1", "--", "-p", "nightly", "--wait")
        self.gpuexp("submit", spec, *options, status=1)
        merged = read_table(self.folder / "results" / SPEC["name"] / "latest/results.csv")
        self.assertEqual(sum(row["status"] == "ok" for row in merged), 24)

    def test_the_merge_has_the_gpu_that_these_options_need(self):
        options = ("-p", "nightly", "--mem-per-gpu=500", "--cpus-per-gpu=1", "--wait")
        self.gpuexp("submit", self.write_spec(SPEC), "--no-plots", "--shards", "1", "--", *options)
        self.assertTrue((self.folder / "results" / SPEC["name"] / "latest/results.csv").exists())

    def test_options_that_slurm_refuses(self):
        process = self.gpuexp("submit", self.write_spec(SPEC), "--", "-p", "nowhere", status=4)
        self.assertRegex(process.stderr, r"(?s)partition.*did not take the shards")
