"""Another run on the same GPU is waited for or, if turns are off, flagged."""

import os
import subprocess

from support.program import GpuTest, read_table, wait_until

SPEC = {
    "workload": "histogram",
    "sizes": 1000,
    "rounds": 1,
    "cpu": "none",
    "gpu": {"variants": "tuned", "modes": "resident"},
}
IN_A_CONTAINER = ["unshare", "--pid", "--fork", "--mount-proc"]


class Sharing(GpuTest):
    def test_a_busy_process_outside_the_container(self):
        if subprocess.run([*IN_A_CONTAINER, "true"], check=False).returncode != 0:
            self.skipTest("needs the right to make a namespace")
        self.assertNotIn("gpu-shared", self.measure(SPEC, prefix=IN_A_CONTAINER).row()["flags"])
        endless = self.write_spec(SPEC | {"sizes": "1Gi", "warmup": "10min"}, "endless.yaml")
        with self.start(endless, "-o", "held", "--no-plots") as holder:
            wait_until((self.folder / "held/run.json").exists)
            wait_until(
                lambda: "gpu-shared" in self.measure(SPEC, prefix=IN_A_CONTAINER).row()["flags"]
            )
            holder.terminate()

    def test_a_second_run_on_other_cores(self):
        first, second = (
            ["taskset", "-c", str(core)] for core in sorted(os.sched_getaffinity(0))[:2]
        )
        turns = {"GPUEXP_LOCK": str(self.folder / "lock")}
        endless = self.write_spec(SPEC | {"warmup": "10min"}, "endless.yaml")
        with self.start(endless, "-o", "held", "--no-plots", env=turns, prefix=first) as holder:
            wait_until((self.folder / "held/run.json").exists)
            wait_until(lambda: "gpu-shared" in self.measure(SPEC, prefix=second).row()["flags"])
            with self.start(
                "spec.yaml",
                "-o",
                "after",
                "--no-plots",
                env=turns,
                prefix=second,
                stderr=subprocess.PIPE,
            ) as waiting:
                self.assertIn(b"waiting for another run", waiting.stderr.readline())
                holder.terminate()
                waiting.communicate()
        self.assertEqual(waiting.returncode, 0)
        self.assertEqual(read_table(self.folder / "after/results.csv")[0]["status"], "ok")
