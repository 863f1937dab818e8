"""The GPU generators against the closed form."""

from support.program import ONE_CALL, GpuTest


def lcg(sizes, params, **gpu):
    spec = {"workload": "lcg", "sizes": sizes, "params": params, "cpu": "none"}
    return spec | ONE_CALL | {"gpu": {"variants": ["loop", "folded"], "modes": "resident"} | gpu}


class Lcg(GpuTest):
    def test_any_block_grid_and_remainder(self):
        params = {"counter": ["i32", "i64"], "lanes": [1, 33, 10_007]}
        spec = lcg([1, 300_001], params, block=[7, 1024], grid=["auto", 3], modes="pinned")
        self.assert_all_ok(self.measure(spec))

    def test_totals_on_both_sides_of_31_and_32_bits(self):
        sizes = [2**31 - 1, 2**31 + 1, 2**32 + 5]
        self.assert_all_ok(self.measure(lcg(sizes, {"counter": ["i32", "i64"]})))
