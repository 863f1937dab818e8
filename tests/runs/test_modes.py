"""queued, graph, overlapped and mapped, by the scripted device's prices."""

from support.inside import inside, inside_spec
from support.own import LOOP, SLOT_MODES, OwnTest, gpu_variant, on_device, spec, variant
from support.program import MODULES, ONE_CALL, TALLY

LAUNCH_S, WAIT_S, LINK_BYTES_PER_S = 4e-6, 6e-6, 50e9


class Modes(OwnTest):
    def statuses_by_mode(self, run, name):
        return [run.row(variant=name, mode=mode, device="gpu")["status"] for mode in SLOT_MODES]

    def calls_in(self, run, mode):
        (calls,) = {row["batch"] for row in run.table("rounds") if row["case"].endswith(mode)}
        return int(calls)

    def test_what_each_has_on_the_clock(self):
        run = self.measure(inside_spec("plain", modes=SLOT_MODES))
        self.assertEqual([self.calls_in(run, mode) for mode in SLOT_MODES], [96, 96, 96, 1])
        self.assert_near(run.row(mode="queued")["time_s"], LAUNCH_S + (1e-6 + WAIT_S) / 96, 1e-3)
        self.assert_near(run.row(mode="graph")["time_s"], 1e-6 + (LAUNCH_S + WAIT_S) / 96, 1e-3)
        self.assert_near(run.row(mode="mapped")["time_s"], LAUNCH_S + 3e-6 + WAIT_S, 1e-3)
        self.assert_near(run.row(mode="mapped")["device_time_s"], 3e-6, 1e-3)
        self.assert_near(run.row(mode="graph")["device_time_s"], 1e-6, 1e-3)

    def test_a_mapped_time_is_withheld_where_our_memory_is_slower_than_a_programs(self):
        a_spec = inside_spec("plain", modes=["mapped", "pinned"], sizes=[1000, "1M"], **ONE_CALL)
        run = self.measure(a_spec, env={"SCRIPTED_REACH": "1.3"})
        (withheld,) = run.rows(status="skipped")
        self.assertEqual([withheld[key] for key in ("size", "mode")], ["1000000", "mapped"])
        self.assertEqual(withheld["time_s"], "")
        self.assertIn("more slowly than that of cudaMallocHost", withheld["reason"])
        for name, reach in {"a little slower": "1.08", "a stall of ten passes": "3 10"}.items():
            with self.subTest(name):
                self.assert_all_ok(self.measure(a_spec, env={"SCRIPTED_REACH": reach}))

    def test_slow_memory_does_not_matter_to_a_mapped_kernel_that_mostly_computes(self):
        self.write("device.c", on_device("twice", LOOP))
        a_spec = spec(variant(), gpu=[gpu_variant("twice")], modes=["mapped"], sizes="100k")
        self.assert_all_ok(self.measure(a_spec, env={"SCRIPTED_REACH": "2"}))

    def test_uploads_and_downloads_overlap(self):
        run = self.measure(
            inside_spec("plain", modes=["pinned", "overlapped"], sizes="1M", **ONE_CALL)
        )
        one_way_s = 4e6 / LINK_BYTES_PER_S
        self.assertGreater(float(run.row(mode="pinned")["time_s"]), 2 * one_way_s)
        self.assert_near(run.row(mode="overlapped")["time_s"], one_way_s * 33 / 32)

    def test_every_role_is_served(self):
        """Among them are inout, resident, and an output of varying length."""
        a_spec = {"workload": str(MODULES / "roles.so"), "sizes": [10, 100_000], "cpu": "none"}
        self.assert_all_ok(self.measure(a_spec | ONE_CALL | {"gpu": {"modes": SLOT_MODES}}))

    def test_faults_are_found_in_each(self):
        faults = ["wrong_bin", "idle", "once", "accumulates", "overruns", "changes_input"]
        gpu = {"variants": [*faults, "overruns_scratch"], "modes": SLOT_MODES}
        run = self.measure(TALLY | {"sizes": 1000, "gpu": gpu}, status=1)
        self.assertEqual({row["status"] for row in run.rows(device="gpu")}, {"wrong"})

    def test_a_fault_in_any_call_of_a_burst_is_found(self):
        reasons = {
            "shares_its_job": "in call 1 of 96",
            "idles_when_queued": "y[0]",
            "overruns_when_queued": "it wrote past the end of y",
            "spoils_when_queued": "it wrote to an input",
        }
        run = self.measure(inside_spec(*reasons, modes=SLOT_MODES), status=1)
        for name, reason in reasons.items():
            with self.subTest(name):
                self.assertEqual(self.statuses_by_mode(run, name), ["wrong"] * 3 + ["ok"])
                for mode in SLOT_MODES[:3]:
                    self.assertIn(reason, run.row(variant=name, mode=mode)["reason"])

    def test_what_a_mode_cannot_serve_is_skipped_with_the_reason(self):
        expected = {
            "waits_at_its_end": (SLOT_MODES[:3], "it waits for the GPU"),
            "on_two_streams": (["graph", "overlapped"], "a stream of its own"),
            "on_default_stream": (["graph"], "it cannot be captured"),
            "numbers_its_calls": (["graph"], "right when queued, but not when captured"),
            "by_plan": (SLOT_MODES, "the arrays that its setup was given"),
        }
        gpu = [*list(expected)[:-1], inside("by_plan", setup="make_plan")]
        run = self.measure(inside_spec(*gpu, modes=SLOT_MODES))
        for name, (modes, reason) in expected.items():
            for row in run.rows(variant=name):
                with self.subTest(row["case"]):
                    self.assertEqual(row["status"], "skipped" if row["mode"] in modes else "ok")
                    self.assertIn(reason if row["mode"] in modes else "", row["reason"])

    def test_a_gpu_that_cannot_map_memory_is_not_the_variants_fault(self):
        a_spec = inside_spec("plain", modes=["mapped", "pinned"])
        run = self.measure(a_spec, env={"SCRIPTED_FAIL": "map"})
        reason = run.row(mode="mapped", status="skipped")["reason"]
        self.assertEqual(reason, "this GPU cannot work on the host's memory: scripted failure")
        self.assertEqual(run.row(mode="pinned")["status"], "ok")

    def test_code_that_exits_in_a_capture_is_only_skipped(self):
        a_spec = inside_spec("plain", modes=["graph", "queued"])
        run = self.measure(a_spec, env={"SCRIPTED_CRASH": "capture_end"})
        self.assertIn("it cannot be captured", run.row(mode="graph", status="skipped")["reason"])
        self.assertEqual(run.row(mode="queued")["status"], "ok")

    def test_a_cold_cache_cannot_be_kept_between_queued_calls(self):
        run = self.measure(inside_spec("plain", modes=SLOT_MODES, cache="cold"))
        self.assertEqual(self.statuses_by_mode(run, "plain"), ["skipped", "skipped", "ok", "ok"])

    def test_the_calls_are_as_many_as_fit_but_at_least_two(self):
        a_spec = inside_spec("plain", modes=["queued", "overlapped"], sizes="1M", **ONE_CALL)
        run = self.measure(a_spec, env={"SCRIPTED_FREE_BYTES": "25000000"})
        self.assertEqual(self.calls_in(run, "queued"), 2)
        self.assertIn(
            "two calls does not fit", run.row(mode="overlapped", status="skipped")["reason"]
        )
