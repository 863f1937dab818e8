"""The GPU histograms against the reference, at the edges of each method."""

from support.program import ONE_CALL, GpuTest


def histogram(sizes, params, **gpu):
    spec = {"workload": "histogram", "sizes": sizes, "params": params, "cpu": "none"}
    return spec | ONE_CALL | {"gpu": {"modes": "resident"} | gpu}


class Histogram(GpuTest):
    def test_every_method_and_distribution(self):
        params = {
            "bins": [1, 4, 255, 256, 257, 4097, 58_000, 65_536, 65_537, 300_000, 2**20],
            "distribution": ["uniform", "skewed", "constant"],
        }
        sizes = [1, 17, 100_003, 20_000_001]
        self.assert_all_ok(self.measure(histogram(sizes, params)))

    def test_every_type_and_mode_with_a_cold_cache(self):
        spec = histogram(
            [33, 1_000_001],
            {"bins": 7, "type": ["u8", "u16", "u32"]},
            variants=["cub", "cub64", "tuned"],
            modes=["resident", "pinned", "pageable"],
        )
        self.assert_all_ok(self.measure(spec | {"cache": "cold"}))

    def test_any_block_and_grid(self):
        spec = histogram(
            5_000_011,
            {"bins": [256, 65_536, 2**20]},
            variants="tuned",
            block=[7, 96, 1024],
            grid=["auto", 3, 1000],
        )
        self.assert_all_ok(self.measure(spec))

    def test_a_count_past_32_bits(self):
        spec = histogram(2**32 + 5, {"bins": 256, "distribution": "constant"}, grid=["auto", 1])
        run = self.measure(spec | {"cpu": {"variants": "tuned", "threads": "all"}})
        if all("memory" in row["reason"] for row in run.rows(device="gpu")):
            self.skipTest("it needs 6 GB on the host and on the GPU")
        self.assert_all_ok(run)
