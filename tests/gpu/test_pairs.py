"""The GPU's pairs against the check, at the edges of each width of tile."""

from support.program import ONE_CALL, GpuTest


def pairs(sizes, op, variants, types=("f32", "f64"), modes="resident"):
    spec = {"workload": "pairs", "sizes": sizes, "params": {"op": op, "type": types}, "cpu": "none"}
    return spec | ONE_CALL | {"gpu": {"variants": variants, "modes": modes}}


class Pairs(GpuTest):
    def test_std(self):
        sizes = [2, 17, 33, 416, 417, 832, 833, 2051]
        self.assert_all_ok(self.measure(pairs(sizes, "std", ["tiled", "cublas"])))

    def test_sum_diff_with_transfers(self):
        spec = pairs([2, 17, 256, 257, 2051], "sum-diff", "tiled", modes="pageable")
        self.assert_all_ok(self.measure(spec))

    def test_a_launch_for_each_pair(self):
        self.assert_all_ok(self.measure(pairs([2, 33], ["sum-diff", "std"], "per-pair")))

    def test_pairs_on_both_sides_of_2_to_the_31(self):
        run = self.measure(pairs([2, 46_342], "sum-diff", "tiled", types="f32"))
        if "memory" in run.row(size=46_342)["reason"]:
            self.skipTest("it needs 22 GB on the host and on the GPU")
        self.assert_all_ok(run)
