"""The user's own CUDA code, on a real GPU."""

import shutil
import unittest

from support.program import SOURCE, GpuTest

KERNELS = str(SOURCE / "tests/gpu/own/kernels.cu")
CUBE = {
    "workload": {
        "args": [
            {"name": "n", "type": "i32", "value": "size"},
            {"name": "x", "type": "f32", "count": "n^3", "role": "in"},
            {"name": "y", "type": "f32", "count": "n^3", "role": "out"},
        ]
    },
    "sizes": 50,
    "rounds": 1,
}
LAUNCH = {"block": "8x4x2", "grid": {axis: f"ceil(n / block_{axis})" for axis in "xyz"}}


def variant(**keys):
    return {"source": KERNELS, "libs": "cublas"} | keys


class OwnCode(GpuTest):
    def test_kernels_and_host_functions_against_a_gpu_reference(self):
        variants = [
            variant(kernel="right"),
            variant(kernel="through_shared", shared_bytes="4 * (20000 + block)"),
            variant(function="with_thrust", args=["n", "x", "y", "stream"]),
            variant(function="with_cublas", setup="make_handle", teardown="free_handle"),
            variant(kernel="narrow"),
            variant(kernel="overruns"),
            variant(kernel="changes_input"),
        ]
        gpu = LAUNCH | {"variants": variants, "modes": ["pinned", "first-call"]}
        run = self.measure(CUBE | {"gpu": gpu}, status=1)
        statuses = ["ok"] * 4 + ["skipped", "wrong", "wrong"]
        for mode in gpu["modes"]:
            self.assertEqual([row["status"] for row in run.rows(mode=mode)], statuses)
        self.assertIn("this kernel allows 32", run.row(variant="narrow", mode="pinned")["reason"])
        self.assertIn("compared with those of gpu/right, since there is no CPU", run.stdout)

    def test_an_isolated_variant_is_not_taken_for_another_program(self):
        variants = [variant(kernel="right"), variant(kernel="right", name="apart", isolate=True)]
        run = self.measure(CUBE | {"gpu": LAUNCH | {"variants": variants, "modes": "resident"}})
        self.assert_all_ok(run)
        self.assertNotIn("gpu-shared", "".join(row["flags"] for row in run.rows()))

    def test_a_variant_races_a_built_in(self):
        own = variant(
            function="histogram",
            name="mine",
            args=["size", "keys", "counts", "bins", "block", "stream"],
        )
        gpu = {"variants": ["cub", own], "block": [64, 512], "modes": "resident"}
        run = self.measure(
            {"workload": "histogram", "sizes": "64k", "rounds": 1, "cpu": "none", "gpu": gpu}
        )
        self.assert_all_ok(run)
        self.assertEqual([row["block_x"] for row in run.rows(variant="mine")], ["64", "512"])

    @unittest.skipUnless(shutil.which("compute-sanitizer"), "needs compute-sanitizer")
    def test_profile_is_seen_by_a_tool_that_follows_no_child(self):
        tool = [
            "compute-sanitizer",
            "--target-processes",
            "application-only",
            "--error-exitcode",
            "9",
        ]
        spec = self.write_spec(CUBE | {"gpu": LAUNCH | {"variants": [variant(kernel="right")]}})
        stdout = self.gpuexp(spec, "--profile", prefix=tool).stdout
        self.assertRegex(stdout, r"gpu/right/.*/resident: ok: one call")
        self.assertIn("ERROR SUMMARY: 0 errors", stdout)
