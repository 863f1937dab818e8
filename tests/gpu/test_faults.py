"""Faulty kernels each cost one case."""

from support.program import MODULES, GpuTest

EXPECTED = {
    "right": ("ok", ""),
    "wrong": ("wrong", "out[0]"),
    "idle": ("wrong", "out[0]"),
    "once": ("wrong", "right on its first call"),
    "overruns": ("wrong", "past the end of out"),
    "faults": ("crashed", "illegal memory access"),
    "bad_launch": ("crashed", "invalid"),
    "hangs": ("timeout", "did not end"),
}


class Faults(GpuTest):
    def test_each_fault_gets_its_status(self):
        spec = {
            "workload": str(MODULES / "spin.so"),
            "sizes": 10_000,
            "cpu": "none",
            "gpu": {"variants": list(EXPECTED), "modes": "pinned"},
            "timeout": "1s",
            "rounds": 1,
        }
        run = self.measure(spec, status=1)
        for variant, (status, reason) in EXPECTED.items():
            with self.subTest(variant):
                row = run.row(variant=variant)
                self.assertEqual(row["status"], status, row["reason"])
                self.assertIn(reason, row["reason"])
                self.assertEqual(row["time_s"] != "", status == "ok")

    def test_what_the_gpu_cannot_take_is_skipped(self):
        spec = "workload: histogram\nsizes: [1k, 1Ti]\ncpu: none\nrounds: 1\n"
        run = self.measure(spec + "gpu: {variants: tuned, block: [256, 2048], modes: resident}")
        self.assertEqual(run.row(size=1000, block_x=256)["status"], "ok")
        self.assertIn(
            "2048 threads; the GPU allows 1024", run.row(size=1000, block_x=2048)["reason"]
        )
        self.assertIn("1.00 TiB of GPU memory", run.row(size=2**40, block_x=256)["reason"])

    def test_a_gpu_that_is_not_there(self):
        spec = "workload: histogram\nsizes: 1k\ngpu: {device: 99}"
        self.assertIn("gpu.device is 99", self.measure(spec, "--require-gpu", status=4).stderr)
