"""cuBLAS's products against the check, and that f32 and TF32 never pass for each other."""

from support.program import ONE_CALL, GpuTest


def gemm(sizes, params, variants="cublas", modes="resident"):
    spec = {"workload": "gemm", "sizes": sizes, "params": params, "cpu": "none"}
    return spec | ONE_CALL | {"gpu": {"variants": variants, "modes": modes}}


class Gemm(GpuTest):
    def test_every_shape_and_precision(self):
        params = {"type": ["f32", "f64"], "m": [1, "auto"], "k": [1, 4100]}
        run = self.measure(gemm([1, 33, 1028], params, ["cublas", "cublas-tf32"], "pinned"))
        self.assertEqual({row["status"] for row in run.rows(variant="cublas")}, {"ok"})
        for row in run.rows(variant="cublas-tf32"):
            if row["param_type"] == "f64" or "capability" in row["reason"]:
                self.assertEqual(row["status"], "skipped")
            else:
                self.assertEqual(row["status"], "ok", row["reason"])

    def test_tf32_forced_on_f32_is_wrong(self):
        spec = gemm(1024, {}, ["cublas", "cublas-tf32"])
        if "capability" in self.gpuexp("check", self.write_spec(spec)).stdout:
            self.skipTest("this GPU has no TF32")
        run = self.measure(spec, env={"NVIDIA_TF32_OVERRIDE": "1"}, status=1)
        self.assertEqual(run.row(variant="cublas")["status"], "wrong")

    def test_tf32_turned_off_is_skipped(self):
        spec = self.write_spec(gemm(64, {}, ["cublas", "cublas-tf32"]))
        listing = self.gpuexp("check", spec, env={"NVIDIA_TF32_OVERRIDE": "0"})
        self.assertIn("turns TF32 off", listing.stdout)

    def test_elements_on_both_sides_of_2_to_the_31(self):
        run = self.measure(gemm([8, 46_342], {"k": 3}))
        if "memory" in run.row(size=46_342)["reason"]:
            self.skipTest("it needs 11 GB on the host and on the GPU")
        self.assert_all_ok(run)
