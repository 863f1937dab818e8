"""The GPU sort, at edge sizes and where offsets need 64 bits."""

import unittest

from support.program import BUILD, ONE_CALL, GpuTest

SPEC = {"workload": "sort", "cpu": "none"} | ONE_CALL
TYPES = ["i32", "i64", "f32", "f64"]


@unittest.skipUnless((BUILD / "kernels" / "sort.so").exists(), "it needs Highway")
class Sort(GpuTest):
    def test_edge_sizes(self):
        spec = SPEC | {"sizes": [1, 33, 4865, 3_000_017], "params": {"type": TYPES}}
        self.assert_all_ok(self.measure(spec | {"gpu": {"modes": ["resident", "pageable"]}}))

    def test_past_31_bits(self):
        spec = SPEC | {"params": {"type": "f32"}, "gpu": {"modes": "pinned"}}
        run = self.measure(spec | {"sizes": [1, 2**31 + 5]})
        for row in run.rows(status="skipped"):
            self.skipTest(row["reason"])
        self.assert_all_ok(run)
