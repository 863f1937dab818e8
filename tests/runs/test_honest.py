"""Honest kernels in many styles stay right. Flags that depend on times are a benchmark's job."""

from support.program import NO_GPU, SOURCE, ProgramTest

UNTIMED_FLAGS = {"loose-check", "extra-threads", "work-in-setup", "small-file"}
ONCE = ["--set=rounds=1", "--set=refine=false", "--set=gpu=none"]


class Honest(ProgramTest):
    environment = NO_GPU

    def test_none_is_wrong_or_flagged(self):
        variants = set()
        for spec in sorted((SOURCE / "tests/honest").glob("*.yaml")):
            with self.subTest(spec.stem):
                run = self.measure(spec, *ONCE)
                self.assertNotIn("shows nothing", run.stdout)
                for row in run.rows(device="cpu"):
                    self.assertEqual(row["status"], "ok", row["reason"])
                    self.assertFalse(UNTIMED_FLAGS & set(row["flags"].split(";")), row["case"])
                    variants.add(row["variant"])
        self.assertGreaterEqual(len(variants), 20)
