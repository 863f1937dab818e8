"""Ceilings, the parts of a call, and first calls, on a real GPU."""

import json

from support.program import SOURCE, GpuTest, own_flags

HISTOGRAM = {"workload": "histogram", "rounds": 1, "cpu": {"variants": "tuned", "threads": "all"}}


class Causes(GpuTest):
    def test_every_ceiling_is_measured(self):
        ceilings = json.loads(self.gpuexp("machine", "--json").stdout)["ceilings"]
        self.assertEqual([name for name, value in ceilings.items() if not value], [])

    def test_a_large_upload_is_most_of_a_histogram(self):
        gpu = {"variants": "tuned", "modes": ["pinned", "pageable", "first-call"]}
        run = self.measure(HISTOGRAM | {"sizes": "256Mi", "gpu": gpu})
        self.assert_all_ok(run)
        for mode in ("pinned", "pageable"):
            row = run.row(mode=mode)
            self.assertGreater(float(row["upload_s"]), 0.8 * float(row["time_s"]))
            self.assertEqual((row["ceiling"], own_flags(row)), ("read", []))
        first = run.row(device="gpu", mode="first-call")
        self.assertGreater(float(first["context_s"]), 10 * float(first["kernel_s"]))

    def test_first_calls_with_outputs_of_varying_length(self):
        gpu = {"variants": ["thrust", "cub"], "modes": "first-call"}
        self.assert_all_ok(
            self.measure({"workload": "select", "sizes": 5000, "rounds": 1, "gpu": gpu})
        )

    def test_merged_steps_beat_the_hardware(self):
        run = self.measure(SOURCE / "experiments/lcg-folded.yaml", "--set", "rounds=1")
        self.assertEqual([own_flags(row) for row in run.rows()], [[], ["beats-hardware"]])
