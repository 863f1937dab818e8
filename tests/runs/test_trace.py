"""What a trace says of a call, and what is said without one, by the scripted device's prices."""

import shutil

from support.inside import inside_spec
from support.own import OwnTest
from support.program import counts_of, own_flags

KNOWN = {
    "plain": ("launch", 1, 0, 0, 0, 0),
    "waits_at_its_end": ("launch", 1, 0, 0, 1, 0),
    "labours": ("kernel", 1, 0, 0, 0, 0),
    "one_thread": ("few-threads", 1, 0, 0, 0, 0),
    "in_slices": ("short-kernels", 200, 0, 0, 0, 0),
    "reads_back": ("waits", 50, 50, 400, 50, 0),
    "copies": ("copies", 1, 1, 1000000, 1, 0),
    "allocates": ("allocation", 1, 0, 0, 0, 1),
    "dawdles": ("host", 2, 0, 0, 0, 0),
}
FIGURES = [
    "runs grind for 1.00 ms",
    "runs `serial` for 1.00 ms with 1 thread in 1 block, on a GPU of 100 multiprocessors",
    "launches 200 kernels of 200 µs in all",
    "waits for the GPU 50 times, with 50 kernels of 50.0 µs in all and 50 copies of 400 B in all",
    "spends 205 µs on 1 copy of 977 KiB, for 1 kernel of 1.00 µs",
    "on 1 allocation and on freeing",
    "leaves the GPU idle for",
]


class Traced(OwnTest):
    def test_registers_local_memory_and_peak_memory(self):
        for env, local_bytes in (({}, "0"), ({"SCRIPTED_SPILLS": "1"}, "256")):
            run = self.measure(inside_spec("labours"), env=env)
            row = run.row(device="gpu")
            self.assertEqual((row["registers"], row["local_bytes"]), ("40", local_bytes))
            self.assertGreater(float(row["peak_device_bytes"]), 0)
            self.assertEqual("256 bytes each in slow local memory" in run.stdout, bool(env))
            self.assertEqual(run.row(device="cpu")["peak_device_bytes"], "")

    def test_each_cause_is_named_with_its_counts(self):
        run = self.measure(inside_spec(*KNOWN))
        found = {row["variant"]: (row["cause"], *counts_of(row)) for row in run.rows(device="gpu")}
        self.assertEqual(found, KNOWN)
        self.assertEqual(run.row(device="cpu")["kernels"], "")
        self.assertEqual(
            (run.manifest["device_clock"], run.manifest["trace_problem"]), ("cupti", None)
        )
        for text in FIGURES:
            self.assertIn(text, run.stdout)
        self.assertIn("waiting inside the call is 100%", run.stdout)
        self.assertIn("launching and running many short kernels is", run.stdout)
        self.assertEqual(self.gpuexp("report", "-v", run.folder, "--no-plots").stdout, run.stdout)

    def test_a_kernel_on_mapped_memory_is_not_set_against_the_gpus_ceiling(self):
        run = self.measure(inside_spec("labours", modes=["mapped"]))
        self.assertRegex(run.stdout, r"runs grind for [\d.]+ ms, with its data crossing the link\n")

    def test_work_on_any_stream_counts_once(self):
        row = self.measure(inside_spec("on_two_streams")).row(device="gpu")
        self.assert_near(row["device_time_s"], 100e-6, 1e-4)
        self.assertEqual((row["kernels"], own_flags(row)), ("2", []))

    def test_tracing_leaves_no_mark_on_later_samples(self):
        run = self.measure(inside_spec("plain", sizes=[10, 20, 30], modes=["resident", "pinned"]))
        for row in run.table("rounds"):
            if row["case"].endswith("/resident"):
                self.assert_near(row["max_s"], 11e-6)
            self.assertEqual(bool(row["trace"]), "/gpu/" in row["case"] and row["round"] == "1")
        self.assertEqual(sum(bool(row["trace_s"]) for row in run.table("rounds")), 3)

    def test_a_process_whose_trace_cannot_end_takes_no_more_samples(self):
        spec = inside_spec("plain", sizes=[10, 20, 30])
        run = self.measure(spec, env={"SCRIPTED_FAIL": "trace_end"})
        self.assertEqual(run.manifest["device_clock"], "cupti")
        for row in run.table("rounds"):
            if "/gpu/" in row["case"]:
                self.assert_near(row["max_s"], 11e-6)

    def test_a_first_call_has_the_device_time_of_a_trace(self):
        row = self.measure(inside_spec("in_slices", modes=["first-call"])).row(device="gpu")
        self.assertEqual((row["kernels"], row["cause"]), ("200", ""))

    def test_the_report_has_a_timeline_and_the_kernels(self):
        run = self.measure(inside_spec("one_thread"), plots=True)
        self.assertIn("One call of gpu/one_thread", (run.folder / "timeline.gp").read_text())
        self.assertTrue((run.folder / "timeline.png").stat().st_size)
        self.assertRegex(
            (run.folder / "report.html").read_text(), "<td>`serial`</td>\\s*<td>1</td>"
        )

    def test_a_damaged_trace_leaves_its_case_to_the_events(self):
        run = self.measure(inside_spec("plain"))
        copy = shutil.copytree(run.folder, self.folder / "copy")
        text = (copy / "rounds.csv").read_text()
        (copy / "rounds.csv").write_text(text.replace('""calls"":', '""calls"":-'))
        self.gpuexp("report", copy, "--no-plots")
        run.folder = copy
        self.assertEqual(run.row(device="gpu")["kernels"], "")
        self.assert_near(run.row(device="gpu")["device_time_s"], 1e-6)


class Untraced(OwnTest):
    def test_events_serve_and_claim_no_more_than_they_know(self):
        spec = inside_spec("reads_back", "dawdles", "labours", modes=["pinned"])
        for env, problem in [
            ({"SCRIPTED_FAIL": "trace_begin"}, "scripted failure"),
            ({"SCRIPTED_FAIL": "trace_read"}, "scripted failure"),
            ({"SCRIPTED_CRASH": "trace_read"}, "a traced call failed: the worker exited"),
        ]:
            with self.subTest(env):
                run = self.measure(spec, env=env)
                self.assert_all_ok(run)
                self.assertEqual(run.manifest["device_clock"], "events")
                self.assertIn(problem, run.manifest["trace_problem"])
                self.assertIn(f"from events, which cannot see inside a call: {problem}", run.stdout)
                self.assertEqual({row["kernels"] + row["cause"] for row in run.rows()}, {""})
                self.assert_near(run.row(variant="labours")["device_time_s"], 1e-3)
                for name in ("the call itself", "time on the host", "work on the GPU"):
                    self.assertRegex(run.stdout, f"{name} is [\\d.]+% of its time")
                self.assertNotIn("kernel is", run.stdout)
