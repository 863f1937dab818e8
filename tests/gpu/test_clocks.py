"""Kernels of known length against the wall clock, the trace and events."""

from support.program import MODULES, GpuTest, own_flags

LENGTHS_NS = [10_000, 1_000_000, 100_000_000]
SEEN = ["given", "default"]
UNSEEN = ["per-thread", "own", "non-blocking"]
BY_EVENTS = {"GPUEXP_CUPTI": "none"}


def spin(streams, variant="right", sizes=LENGTHS_NS, modes=("resident", "pinned"), rounds=1):
    return {
        "workload": str(MODULES / "spin.so"),
        "sizes": sizes,
        "params": {"stream": streams},
        "cpu": "none",
        "gpu": {"variants": variant, "modes": modes},
        "rounds": rounds,
        "warmup": 3,
    }


class Traced(GpuTest):
    def test_every_stream(self):
        run = self.measure(spin(SEEN + UNSEEN))
        self.assert_all_ok(run)
        for row in run.rows():
            length_s = int(row["size"]) * 1e-9
            with self.subTest(row["case"]):
                print(row["case"], row["time_s"], row["device_time_s"])
                self.assertGreaterEqual(float(row["time_s"]), length_s)
                self.assertAlmostEqual(
                    float(row["device_time_s"]), length_s, delta=1e-6 + 0.001 * length_s
                )
                self.assertEqual(own_flags(row), [])


class ByEvents(GpuTest):
    environment = BY_EVENTS

    def assert_true_to_length(self, run):
        self.assertEqual(run.manifest["device_clock"], "events")
        self.assert_all_ok(run)
        for row in run.rows():
            length_s = int(row["size"]) * 1e-9
            with self.subTest(row["case"]):
                print(row["case"], row["time_s"], row["device_time_s"], row["flags"])
                self.assertGreaterEqual(float(row["time_s"]), length_s)
                if row["param_stream"] in SEEN:
                    self.assertAlmostEqual(
                        float(row["device_time_s"]), length_s, delta=3e-6 + 0.005 * length_s
                    )
                    self.assertNotIn("other-stream", row["flags"])
                else:
                    self.assertEqual(row["device_time_s"], "")
                    self.assertIn("other-stream", row["flags"])

    def test_every_stream(self):
        self.assert_true_to_length(self.measure(spin(SEEN + UNSEEN)))

    def test_every_stream_on_a_driver_without_context_events(self):
        spec = spin(SEEN + UNSEEN, sizes=LENGTHS_NS[:2], modes="resident")
        self.assert_true_to_length(self.measure(spec, env={"GPUEXP_NO_CONTEXT_EVENTS": "1"}))

    def test_work_that_is_only_partly_seen_has_no_device_time(self):
        self.assert_true_to_length(self.measure(spin(UNSEEN, "partly_given", LENGTHS_NS[:2])))

    def test_a_variant_that_waits_is_let_through_the_gate(self):
        run = self.measure(spin(["given", "non-blocking"], "waits", 1_000_000, "resident"))
        self.assert_all_ok(run)
        for row in run.rows():
            self.assertEqual(own_flags(row), ["synchronises"])
            self.assertGreaterEqual(float(row["device_time_s"]), 0.99e-3)
