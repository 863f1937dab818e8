"""The answer, in words."""

import csv

from support.program import SCRIPTED, TALLY, ProgramTest


class Answer(ProgramTest):
    environment = SCRIPTED

    def test_the_answer(self):
        sizes = {"from": 1000, "to": "1M", "times": 1.25}
        lines = self.measure(TALLY | {"sizes": sizes}).stdout.splitlines()
        against = " against 500 µs by cpu/good, 1 thread"
        self.assertEqual(
            [" ".join(line.split()) for line in lines[:14]],
            [
                "tally: the best GPU case against the best CPU case",
                "resident data starts on the GPU: GPU wins from 20.2k (20.2k to 20.2k)",
                "33.3× (33.3 to 33.3) at 1M: 15.0 µs by gpu/good" + against,
                "launch is 99% of its time at 18190, and 67% at 1M",
                "pinned data starts in pinned memory: GPU wins from 20.2k (20.2k to 20.2k)",
                "5.49× (5.49 to 5.49) at 1M: 91.0 µs by gpu/good" + against,
                "launch is 87% of its time at 18190, and upload 84% at 1M "
                "(52.2 GB/s; the link was measured at 50.0)",
                "pageable data starts in ordinary memory: CPU wins at every size from 1k to 1M",
                "0.617× (0.617 to 0.617) at 1M: 811 µs by gpu/good" + against,
                "upload is 98% of its time at 1M (5.02 GB/s; the link was measured at 5.00)",
                "at 1M it pays if each upload is used 2 times",
                "best 33.3× (33.3 to 33.3) at 1M: gpu/good, resident against cpu/good, 1 thread",
                "ceilings at 1M, gpu/good reaches 80% of the GPU's read ceiling",
                "at 1M, cpu/good reaches 80% of the CPU's read ceiling",
            ],
        )

    def test_the_best_launch_and_its_ties(self):
        gpu = {"block": [64, 128, 256], "modes": ["resident", "pinned"]}
        run = self.measure(TALLY | {"sizes": [10_000, 1_000_000], "gpu": gpu})
        ranks = [row["launch_rank"] for row in run.rows(size=1_000_000, mode="resident")]
        self.assertEqual((ranks[0], sorted(ranks[1:])), ("slower", ["best", "tied"]))
        self.assertRegex(run.stdout, r"1M: block (128|256); it cannot be told from block \d+\n")
        self.assertEqual({row["launch_rank"] for row in run.rows(device="cpu")}, {""})

    def test_one_round_gives_no_verdict(self):
        stdout = self.measure(TALLY | {"rounds": 1}, plots=True).stdout
        self.assertNotIn("wins", stdout)
        self.assertIn("no verdict from one round", stdout)

    def test_sizes_beyond_the_baseline_are_named(self):
        cpu = {"variants": [{"name": "twice", "max_size": 100}, "good"], "threads": 1}
        run = self.measure(TALLY | {"cpu": cpu, "gpu": "none"})
        self.assertIn("500 µs at 1M, where there is no baseline", run.stdout)

    def test_a_gpu_variant_that_stops_early_is_named(self):
        gpu = {"variants": ["good", {"name": "twice", "max_size": 100}], "modes": "resident"}
        self.assertIn("gpu/twice stops at 100: 10.0 µs", self.measure(TALLY | {"gpu": gpu}).stdout)

    def test_a_series_is_not_slower_than_itself(self):
        cpu = {"variants": [{"name": "good", "max_size": 10_000}, "twice"], "threads": 1}
        stdout = self.measure(TALLY | {"cpu": cpu, "gpu": "none", "baseline": "best"}).stdout
        self.assertRegex(stdout, r"slower from 100 to 10k; the baseline at 1M\n +1.00 ms at 1M\n")

    def test_caches_do_not_explain_what_beats_the_hardware(self):
        stdout = self.measure(TALLY | {"sizes": 1000, "params": {"item_ns": 0.001}}).stdout
        self.assertRegex(stdout, r"gpu/good reaches 40000% of the GPU's read ceiling\n")

    def test_a_tiny_share_has_no_exponent(self):
        stdout = self.measure(TALLY | {"sizes": 1000, "params": {"item_ns": 1e6}}).stdout
        self.assertIn("gpu/good reaches under 0.01% of", stdout)


FAILS, ONE_ROUND = "fails", "one round"


class Verdicts(ProgramTest):
    """A run's rounds are rewritten, to give the GPU a chosen speedup at 1k, 2k and so on."""

    environment = SCRIPTED

    def report(self, count, rewrite, **spec):
        sizes = [1000 * (i + 1) for i in range(count)]
        run = self.measure(
            TALLY | {"sizes": sizes, "rounds": 5, "gpu": {"modes": "resident"}} | spec
        )
        cases = {row["case"]: row for row in run.rows()}
        rows = run.table("rounds")
        with open(run.folder / "rounds.csv", "w", encoding="utf-8") as file:
            writer = csv.DictWriter(file, rows[0], lineterminator="\n")
            writer.writeheader()
            for row in rows:
                changes = rewrite(cases[row["case"]], int(row["round"]))
                if changes is not None:
                    writer.writerow(row | changes)
        run.stdout = self.gpuexp("report", "-v", run.folder, "--no-plots").stdout
        return run

    def verdict(self, *speedups):
        """Each has an interval of ±10%."""

        def rewrite(case, number):
            speedup = speedups[int(case["size"]) // 1000 - 1]
            if case["device"] == "cpu":
                return {"median_s": 1e-3}
            if speedup == FAILS:
                return {"status": "crashed"}
            if speedup == ONE_ROUND:
                return {"median_s": 1e-5} if number == 1 else None
            return {"median_s": 1e-3 / speedup * 1.05 ** (number - 3)}

        line = self.report(len(speedups), rewrite).stdout.splitlines()[1]
        return line.removeprefix("  resident  data starts on the GPU: ")

    def test_doubt_at_both_ends_does_not_hide_the_middle(self):
        self.assertEqual(
            self.verdict(1, 5, 5, 1), "too close to call at 1k and at 4k; GPU wins from 2k to 3k"
        )

    def test_nothing_is_claimed_next_to_a_size_in_doubt(self):
        self.assertEqual(self.verdict(0.95, 5), "too close to call at 1k; GPU wins at 2k")

    def test_a_size_that_is_barely_clear_among_ties_is_not_a_verdict(self):
        self.assertEqual(
            self.verdict(0.2, 1.01, 1.01, 0.9, 1.01, 1.01, 1.01, 1.01),
            "CPU wins at 1k; too close to call from 2k to 8k",
        )

    def test_many_stretches_are_counted(self):
        self.assertEqual(
            self.verdict(5, 1, 5, 1, 5, 1, 5),
            "GPU wins at 4 of the sizes from 1k to 7k; too close to call at 2k and at 4k and at 6k",
        )

    def test_a_failed_size_is_not_won(self):
        self.assertEqual(self.verdict(5, FAILS, 5), "GPU wins at 1k and at 3k; not compared at 2k")
        self.assertEqual(self.verdict(FAILS, 5, 5, FAILS), "GPU wins at every size from 2k to 3k")

    def test_one_round_is_not_a_close_call(self):
        self.assertEqual(
            self.verdict(ONE_ROUND, 5, ONE_ROUND), "only one round at 1k and at 3k; GPU wins at 2k"
        )
        self.assertRegex(self.verdict(0.2, 5, ONE_ROUND), r"\), but only one round past 2k$")

    def test_a_crossing_names_the_later_sizes_that_do_not_bear_it_out(self):
        self.assertRegex(
            self.verdict(0.2, 5, 0.97, 5, FAILS, 5, 1),
            r"^GPU wins from 1.42k \(.*\), but too close to call at 3k; not compared at 5k; "
            r"too close to call past 6k$",
        )
        self.assertRegex(self.verdict(0.2, 1.02, 5, 5), r"^GPU wins from \S+ \(\S+ to \S+\)$")

    def test_a_launch_is_not_the_best_across_a_size_where_it_failed(self):
        def rewrite(case, _):
            if (case["block_x"], case["size"]) == ("128", "2000"):
                return {"status": "crashed"}
            return {"median_s": 1e-3 if case["block_x"] == "128" else 2e-3}

        stdout = self.report(4, rewrite, gpu={"modes": "resident", "block": [64, 128]}).stdout
        self.assertRegex(stdout, r"at 1k: block 128, clearly\n +from 3k to 4k: block 128, clearly")

    def test_against_a_parameter_the_best_launch_meets_the_best_launch(self):
        times_ms = {("1", "64"): 1, ("1", "128"): 8, ("2", "64"): 4, ("2", "128"): 2}
        run = self.report(
            2,
            lambda case, _: {"median_s": 1e-3 * times_ms[case["param_item_ns"], case["block_x"]]},
            cpu="none",
            gpu={"modes": "resident", "block": [64, 128]},
            params={"item_ns": [1, 2]},
            baseline={"item_ns": 1},
        )
        self.assertEqual([row["verdict"] for row in run.table("crossovers")], ["never-wins"])
        self.assertIn("0.500× (0.500 to 0.500) at 2k: 2.00 ms (block 128) against 1.00", run.stdout)
        self.assert_near(run.row(param_item_ns=2, block_x=128, size=2000)["speedup"], 4)
