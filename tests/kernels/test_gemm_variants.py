"""The CPU products against the check, and what a run says of OpenBLAS."""

import json
import platform
import unittest

from support.program import ONE_CALL, ProgramTest


def gemm(sizes, params):
    spec = {"workload": "gemm", "sizes": sizes, "params": params, "gpu": "none"}
    return spec | ONE_CALL | {"cpu": {"threads": [1, 3]}}


def has_avx2():
    with open("/proc/cpuinfo", encoding="utf-8") as file:
        return platform.machine() == "x86_64" and "avx2" in file.read().split()


class Variants(ProgramTest):
    environment = {"OPENBLAS_CORETYPE": ""}

    def test_every_shape(self):
        params = {"type": ["f32", "f64"], "m": [1, 37, "auto"], "k": [1, 5, 1001]}
        run = self.measure(gemm([1, 2, 130], params))
        self.assert_all_ok(run)
        self.assertFalse([row for row in run.rows() if "weak-blas" in row["flags"]])

    def test_long_sums(self):
        self.assert_all_ok(self.measure(gemm(3, {"type": ["f32", "f64"], "k": 1_000_003})))

    def test_a_side_too_long_for_blas_is_skipped(self):
        run = self.measure(gemm([1, 2**31], {"m": 1, "n": 1}))
        self.assertIn("k must be below 2^31", run.row(size=2**31, variant="plain")["reason"])

    @unittest.skipUnless(has_avx2(), "no OpenBLAS core is known to be below this CPU")
    def test_the_users_weak_core_is_kept_and_flagged(self):
        run = self.measure(gemm(64, {}), env={"OPENBLAS_CORETYPE": "Nehalem"})
        self.assertIn("Nehalem kernels", json.dumps(run.manifest))
        self.assertIn("weak-blas", run.row(variant="tuned", threads=1)["flags"])
        self.assertNotIn("weak-blas", run.row(variant="plain")["flags"])
