"""What is on the clock, by the scripted device's prices. No real time is read."""

import math
import re

from support.program import MODULES, ON_ONE_CORE, SCRIPTED, UNTRACED, ProgramTest

TALLY = {"workload": str(MODULES / "tally.so"), "rounds": 3, "cpu": {"threads": 1}, "refine": False}
LAUNCH_S, WAIT_S, PINNED, PAGEABLE = 4e-6, 6e-6, 50e9, 5e9


class Method(ProgramTest):
    environment = SCRIPTED

    def test_each_mode_has_its_own_work_on_the_clock(self):
        run = self.measure(TALLY | {"sizes": 500_000})
        kernel_s, moved = 50e-6, 2_000_000 + 128
        self.assert_near(run.row(device="cpu")["time_s"], 5e-3, 1e-4)
        expected_s = {
            "resident": LAUNCH_S + kernel_s + WAIT_S,
            "pinned": moved / PINNED + kernel_s + WAIT_S,  # the launch hides behind the upload
            "pageable": moved / PAGEABLE + kernel_s + WAIT_S,
        }
        for mode, time_s in expected_s.items():
            row = run.row(mode=mode)
            self.assert_near(row["time_s"], time_s, 1e-3)
            self.assert_near(row["device_time_s"], kernel_s, 1e-4)
            self.assert_near(row["speedup"], 5e-3 / time_s, 1e-3)
            self.assert_near(row["bytes_per_s"], 2e6 / time_s, 1e-3)
            self.assertEqual(row["baseline"], run.row(device="cpu")["case"])
            self.assertEqual(row["flags"], "")

    def test_only_what_is_needed_is_moved(self):
        spec = {"workload": str(MODULES / "roles.so"), "sizes": 400_000, "rounds": 1}
        run = self.measure(spec | {"gpu": {"modes": "pageable"}, "cpu": "none"})
        y_both_ways, kept = 2 * 4 * 400_000, 8 * 100_000
        self.assert_near(run.row()["time_s"], (y_both_ways + kept) / PAGEABLE + 10e-6 + 2 * WAIT_S)

    def test_another_programs_turn_on_the_gpu_is_not_taken_for_another_stream(self):
        spec = TALLY | {"sizes": 500_000, "gpu": {"variants": ["good", "other_stream"]}}
        run = self.measure(spec, env=UNTRACED | {"SCRIPTED_DISTURBANCE": "shared"})
        for row in run.rows(device="gpu"):
            self.assertEqual("other-stream" in row["flags"], row["variant"] == "other_stream")

    def test_work_on_another_stream_is_waited_for_and_escapes_the_events(self):
        spec = TALLY | {"sizes": 500_000, "gpu": {"variants": "other_stream"}}
        run = self.measure(spec, env=UNTRACED)
        self.assert_all_ok(run)
        for row in run.rows(device="gpu"):
            self.assertEqual((row["device_time_s"], row["flags"]), ("", "other-stream"))
        self.assertGreater(float(run.row(mode="resident")["time_s"]), 50e-6)
        self.assertGreater(float(run.row(mode="pageable")["time_s"]), 2e6 / PAGEABLE + 50e-6)

    def test_a_variant_that_waits_is_flagged(self):
        run = self.measure(TALLY | {"sizes": 1000, "gpu": {"variants": "waits"}})
        self.assertEqual({row["flags"] for row in run.rows(device="gpu")}, {"synchronises"})

    def test_a_cold_cache_is_evicted_before_every_sample(self):
        run = self.measure(TALLY | {"sizes": 500_000, "cache": "cold"})
        self.assert_near(run.row(mode="resident")["device_time_s"], 100e-6)
        self.assert_near(run.row(mode="resident")["time_s"], 100e-6 + LAUNCH_S + WAIT_S)

    def test_slow_first_calls_stay_out(self):
        variants = {"variants": ["slow_flat", "slow_falling"], "modes": "resident"}
        spec = TALLY | {
            "sizes": [100, 400, 1600],
            "params": {"item_ns": [10, 1e3, 3e4], "slow_factor": [1.3, 2, 20]},
            "cpu": {"variants": variants["variants"]},
            "gpu": variants,
        }
        for row in self.measure(spec).rows():
            cost_s = 1e-9 * float(row["param_item_ns"]) * int(row["size"])
            with self.subTest(row["case"]):
                on_gpu = row["device"] == "gpu"
                self.assert_near(row["time_s"], cost_s / 100 + 10e-6 if on_gpu else cost_s)
                self.assertEqual(row["flags"], "")

    def test_slow_first_calls_of_a_process_stay_out(self):
        spec = TALLY | {"sizes": [1000, 2000, 4000, 8000], "gpu": "none", "rounds": 8}
        spec["cpu"] = {"variants": "slow_in_process"}
        for factor in [1.3, 3]:
            run = self.measure(spec | {"params": {"item_ns": 1e4, "slow_factor": factor}})
            for row in run.rows():
                self.assert_near(row["time_s"], 1e-5 * int(row["size"]))

    def test_slow_first_calls_at_only_the_largest_size_stay_out(self):
        spec = TALLY | {"sizes": [1000, 2000, 4000], "params": {"item_ns": 1e4, "slow_factor": 1.4}}
        run = self.measure(spec | {"cpu": {"variants": "slow_when_large"}, "gpu": "none"})
        self.assert_near(run.row(size=4000)["time_s"], 40e-3)

    def test_a_warm_up_too_short_to_see_a_slow_start_is_flagged(self):
        spec = TALLY | {"sizes": 1000, "params": {"item_ns": 1e5}, "gpu": "none"}
        spec["cpu"] = {"variants": "slow_flat"}
        self.assertEqual(self.measure(spec).row()["flags"], "short-warmup")
        self.assert_near(self.measure(spec | {"warmup": 6}).row()["time_s"], 0.1)

    def test_times_that_never_settle_are_flagged(self):
        spec = TALLY | {"sizes": 1000, "params": {"item_ns": 3e6}, "gpu": "none", "rounds": 1}
        run = self.measure(spec | {"cpu": {"variants": "ever_falling"}})
        self.assertEqual(run.row()["flags"], "unsettled")

    def test_a_long_call_needs_no_warm_up_after_the_first_round(self):
        spec = TALLY | {"sizes": [1000, 2000], "params": {"item_ns": 1e5}, "gpu": "none"}
        rounds = self.measure(spec).table("rounds")
        warmups = [int(row["warmup_calls"]) for row in rounds]
        self.assertGreaterEqual(min(warmups[:2]), 9)
        self.assertEqual(warmups[2:], [1, 0, 1, 0])  # each process pays its own start-up once

    def test_later_rounds_warm_up_only_for_as_long_as_the_slow_start_was(self):
        spec = TALLY | {"sizes": 1000, "params": {"item_ns": 1e5, "slow_factor": 1.3}}
        run = self.measure(spec | {"cpu": {"variants": "slow_flat"}, "gpu": "none"})
        self.assertEqual([row["warmup_calls"] for row in run.table("rounds")], ["15", "7", "7"])

    def test_counts_in_the_spec_are_kept_to(self):
        spec = TALLY | {"sizes": 10_000, "repetitions": 7, "warmup": 4}
        run = self.measure(spec, "--samples")
        self.assertEqual(
            {(r["samples"], r["warmup_calls"]) for r in run.table("rounds")}, {("7", "4")}
        )
        self.assertEqual({row["samples"] for row in run.rows()}, {"21"})
        self.assertEqual(len(run.table("samples")), 4 * 21)

    def test_a_warm_up_by_duration(self):
        run = self.measure(TALLY | {"sizes": 100_000, "warmup": "49.5ms", "gpu": "none"})
        self.assertEqual({row["warmup_calls"] for row in run.table("rounds")}, {"50"})

    def test_short_calls_are_batched(self):
        run = self.measure(TALLY | {"sizes": 1, "gpu": "none"})
        self.assert_near(run.row()["time_s"], 10e-9, 1e-3)  # reading the clock costs a tenth of it

    def test_the_order_follows_the_seed_and_keeps_a_point_together(self):
        def order(seed):
            run = self.measure(TALLY | {"sizes": {"from": 1000, "to": 32_000}, "seed": seed})
            return [row["case"] for row in run.table("rounds")]

        cases = order(1)
        self.assertEqual(cases, order(1))
        self.assertNotEqual(cases, order(2))
        self.assertNotEqual(cases[24:48], cases[48:])
        sizes = [re.search(r"size=\d+", case).group() for case in cases]
        self.assertEqual({len(set(sizes[i : i + 4])) for i in range(0, len(sizes), 4)}, {1})

    def test_threads_are_counted_and_bound_whatever_the_environment_says(self):
        spec = TALLY | {"sizes": 1000, "cpu": {"variants": "reports_team", "threads": "all"}}
        spec |= {"gpu": "none", "rounds": 1}
        cores = self.measure(spec).manifest["cpu"]["cores"]
        run = self.measure(spec, env={"OMP_PROC_BIND": "true", "OMP_THREAD_LIMIT": "1"})
        cpus = re.findall(rf"team of {cores} for {cores}: 1 allowed, on (\d+)", run.stderr)
        self.assertEqual(len(set(cpus)), cores)

    def test_all_is_what_affinity_allows(self):
        spec = TALLY | {"sizes": 1000, "cpu": {"threads": [1, "all", 2]}, "gpu": "none"}
        run = self.measure(spec, prefix=ON_ONE_CORE)
        flags = [(row["threads"], row["flags"]) for row in run.rows()]
        self.assertEqual(flags, [("1", ""), ("2", "oversubscribed")])

    def test_break_even_calls(self):
        run = self.measure(TALLY | {"sizes": 500_000, "params": {"item_ns": 0.2}})
        pageable, resident = (float(run.row(mode=m)["time_s"]) for m in ("pageable", "resident"))
        calls = math.ceil((pageable - resident) / (100e-6 - resident))
        self.assertEqual(run.row(mode="pageable")["break_even_calls"], str(calls))
        self.assertEqual(run.row(mode="pinned")["break_even_calls"], "1")
        self.assertEqual(calls, 5)
