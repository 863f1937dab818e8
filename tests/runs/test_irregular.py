"""Sizes that are not round, beside a sweep of round ones."""

import json
import signal

from support.own import LOOP, N, OwnTest, X, Y, array, on_host, spec, variant
from support.program import MODULES, read_table, wait_until

CURVES = {
    "name": "curves",
    "workload": str(MODULES / "curves.so"),
    "sizes": {"from": "1Ki", "to": "4Mi", "times": 8},
    "gpu": {"modes": "resident"},
    "advice": False,
    "rounds": 2,
    "warmup": 1,
    "repetitions": 1,
}
ALWAYS = {"params": {"crossing": 512}}  # the speedup at 1Ki is 1.5, and at 4Mi 223
BY_EIGHTS = on_host("by_eights", "for (long i = 0; i < n / 8 * 8; i++) y[i] = 2 * x[i];")
OWN_SIZES = {"sizes": [64, 256], "refine": True}


def on_gpu(*variants):
    return CURVES | {"gpu": {"modes": "resident", "variants": variants}}


def tried(run):
    return json.loads((run.folder / "answer.json").read_text())["irregular"]


def sizes_tried(run):
    return sorted({row["size"] for row in tried(run)})


def best(run):
    return next(row for row in run.table("crossovers") if row["variant"] == "best")


class IrregularTest(OwnTest):
    def rule(self, run, form):
        return self.gpuexp("rule", run.folder, "--as", form).stdout

    def use_gpu(self, run, *sizes):
        names = {}
        exec(self.rule(run, "python"), names)
        return [names["use_gpu"](size) for size in sizes]


class Choice(IrregularTest):
    def test_agreeing_sizes_get_one_round_and_no_word(self):
        run = self.measure(CURVES)
        self.assertEqual(sizes_tried(run), [63627, 4072139])  # by the crossing, and the largest
        self.assertEqual([row["round"] for row in run.table("irregular/rounds")], ["1"] * 4)
        self.assertNotRegex(run.stdout, "round size|not round")
        self.assertFalse([row for row in run.rows() if int(row["size"]) % 2])
        self.assertIsNone(json.loads(self.rule(run, "json"))["rules"][0]["irregular"])

    def test_a_step_at_a_round_size_is_the_curves_own_bend(self):
        run = self.measure(CURVES | {"params": {"shape": "step", "crossing": 2**22 - 0.5}})
        self.assertEqual({row["differs"] for row in tried(run)}, {0})

    def test_a_dear_size_is_passed_over(self):
        run = self.measure(CURVES | ALWAYS | {"sizes": ["1Ki", "8Ki", "4Gi"]})
        self.assertEqual(sizes_tried(run), [7953])

    def test_a_long_call_needs_no_more_warm_up_than_at_the_round_size(self):
        long = {"params": {"crossing": 1}, "sizes": ["1Ki", "2Ki"], "warmup": "auto"}
        run = self.measure(CURVES | long)
        later, irregular = (
            [int(row["warmup_calls"]) for row in run.table(name) if "/cpu/" in row["case"]]
            for name in ("rounds", "irregular/rounds")
        )
        self.assertLessEqual(max(irregular), later[-1] + 1)
        self.assertLess(max(irregular), later[0])

    def test_they_are_tried_only_for_a_sweep_of_round_sizes(self):
        for keys, options in [
            ({"refine": False}, []),
            ({}, ["--quick"]),
            ({"sizes": "1Ki", "refine": False}, []),
            ({"sizes": "1Ki"}, ["--quick"]),
            ({"sizes": 1001}, []),
            ({"sizes": [1024, 3001, 8192]}, []),
        ]:
            with self.subTest(keys=keys, options=options):
                run = self.measure(CURVES | ALWAYS | keys, *options)
                self.assertFalse((run.folder / "irregular").exists())

    def test_where_leaves_the_least_round_sizes_that_it_allows(self):
        run = self.measure(CURVES | ALWAYS | {"where": "mod(size, 8) == 0"})
        self.assertEqual([size % 16 for size in sizes_tried(run)], [8, 8])

    def test_a_count_that_cannot_take_them_is_no_mistake(self):
        args = N, X, Y, array("blocks", count="size / 128")
        self.write("own.c", f"void twice(long n, const float *x, float *y, float *b) {{ {LOOP} }}")
        run = self.measure(spec(variant(), args=args, sizes=[128, 256], refine=True))
        self.assertEqual(tried(run), [])
        self.assertNotIn("blocks", run.stderr)


class Differences(IrregularTest):
    def test_the_interval_the_rule_and_the_plot_allow_for_them(self):
        run = self.measure(on_gpu("aligned"), plots=True)
        moved = 100_000 * 2 ** (1 / 0.6)
        self.assertIn("at round sizes, GPU wins from 97.7Ki", run.stdout)
        self.assertRegex(run.stdout, r"but 0\.381× .* at 63627 and .* suggest 0\.762× and 9\.24×")
        self.assert_near(best(run)["size_lo"], 100_000)
        self.assert_near(best(run)["size_hi"], moved, 0.02)
        self.assertEqual(
            self.use_gpu(run, 2**16, 2**17, 2**17 + 1, 300_001, 500_001),
            [False, True, False, False, True],
        )
        self.assertRegex(self.rule(run, "c"), r"\(size & \(size - 1\)\) == 0 \? size >= 100\d+ : ")
        irregular = json.loads(self.rule(run, "json"))["rules"][0]["irregular"]
        self.assertEqual([irregular["round_unit"], irregular["starts_on_gpu"]], [None, False])
        self.assertIn(f": size >= {irregular['switches'][0]};", self.rule(run, "c"))
        self.assertIn("size that is not round", (run.folder / "speedup.svg").read_text())
        self.assertIn("faster from a round size", (run.folder / "report.md").read_text())
        again = {row["case"].split("/size=")[1] for row in run.table("irregular/rounds")}
        self.assertIn("65536/gpu/aligned/resident", again)

    def test_no_claim_about_every_size_stands_between_cpu_variants(self):
        cpu = {"cpu": {"variants": ["curve", "aligned"]}, "gpu": "none"}
        run = self.measure(CURVES | ALWAYS | cpu | {"sizes": [768, 1024, 1280]})
        self.assertIn("faster at the round sizes from 768 to 1280", run.stdout)
        self.assertNotIn("every size", run.stdout + (run.folder / "report.md").read_text())
        (row,) = run.table("crossovers")
        self.assertEqual(
            [row["verdict"], row["size_lo"], row["size_hi"]], ["unresolved", "993", "1241"]
        )

    def test_round_is_a_multiple_of_what_the_sizes_share(self):
        run = self.measure(on_gpu("aligned") | ALWAYS | {"sizes": [768, 1280]})
        self.assertEqual(self.use_gpu(run, 768, 1024, 1000), [True, True, False])

    def test_merged_shards_keep_them(self):
        path = self.write_spec(on_gpu("aligned") | {"params": {"crossing": [100, 512]}})
        for shard in "12":
            self.gpuexp(path, "--shard", f"{shard}/2", "-o", shard, "--no-plots")
        merged = self.gpuexp("merge", "1", "2", "-o", "whole", "--no-plots")
        self.assertEqual(merged.stdout.count("not round; the round sizes suggest"), 2)


class Failures(IrregularTest):
    def assert_not_blamed(self, run):
        self.assert_all_ok(run)
        self.assertNotIn("every size", run.stdout)
        self.assertEqual({row["speedup"] for row in tried(run) if row["device"] == "gpu"}, {None})

    def test_a_dropped_tail_is_named(self):
        self.write("own.c", on_host("twice", LOOP) + BY_EIGHTS)
        run = self.measure(spec(variant(), variant("by_eights"), **OWN_SIZES))
        self.assert_all_ok(run)
        self.assertRegex(run.stdout, r"cpu/by_eights may need round sizes: it is wrong at 247, ")
        run = self.measure(spec(variant("by_eights"), variant(), **OWN_SIZES))
        self.assertIn("cpu/by_eights may need round sizes", run.stdout)
        self.assertNotIn("cpu/twice may", run.stdout)  # which nothing could check

    def test_a_dropped_tail_is_named_beside_a_lone_size(self):
        self.write("own.c", on_host("twice", LOOP) + BY_EIGHTS)
        run = self.measure(spec(variant(), variant("by_eights"), sizes=1024, refine=True))
        self.assert_all_ok(run)
        self.assertEqual([row["status"] for row in tried(run)], ["ok", "wrong"])
        self.assertIn("cpu/by_eights may need round sizes: it is wrong at 993, ", run.stdout)

    def test_a_side_that_fails_or_declines_is_avoided_at_all_such_sizes(self):
        for name, words in [("powers-of-two", "is wrong"), ("declines", "does not run")]:
            with self.subTest(name):
                run = self.measure(on_gpu(name) | ALWAYS)
                self.assert_not_blamed(run)
                self.assertIn(f"gpu/{name} may need round sizes: it {words} at ", run.stdout)
                self.assertEqual(self.use_gpu(run, 2**20, 2**20 + 1, 5000), [True, False, False])

    def test_the_gate_passes_code_that_has_come_to_need_round_sizes(self):
        both = spec(variant(), variant("by_eights"), **OWN_SIZES, rounds=2)
        self.write("own.c", on_host("twice", LOOP) + on_host("by_eights", LOOP))
        before = self.measure(both)
        self.write("own.c", on_host("twice", LOOP) + BY_EIGHTS)
        run = self.measure(both, "--against", before.folder)
        self.assertIn("cpu/by_eights may need round sizes", run.stdout)
        self.assertEqual(json.loads((run.folder / "compare.json").read_text())["verdict"], "passed")

    def test_the_answer_says_if_the_budget_cut_them_short(self):
        manifest = self.measure(CURVES | ALWAYS).folder / "irregular/run.json"
        manifest.write_text(manifest.read_text().replace('"finished"', '"interrupted"'))
        report = self.gpuexp("report", manifest.parents[1], "--no-plots")
        self.assertIn("too little time to try sizes that are not round", report.stdout)

    def test_a_baseline_that_aborts_is_silent_and_no_slower_one_stands_in(self):
        run = self.measure(CURVES | ALWAYS | {"cpu": {"variants": ["curve", "aborts"]}})
        self.assert_not_blamed(run)
        self.assertIn("cpu/aborts may need round sizes: it fails at ", run.stdout)
        self.assertNotIn("assertion", run.stderr)

    def test_a_hang_is_waited_for_once_and_a_kill_meanwhile_is_resumed(self):
        modes = {"gpu": {"modes": ["resident", "pinned"], "variants": "hangs"}}
        path = self.write_spec(CURVES | ALWAYS | modes | {"sizes": ["1Ki", "2Ki", "4Ki"]})
        process = self.start(path, "-o", "run", "--no-plots")
        wait_until((self.folder / "run/irregular/run.json").exists)
        process.send_signal(signal.SIGKILL)
        process.wait()
        resumed = self.gpuexp("--resume", "run", "--no-plots", "-v")
        self.assertRegex(resumed.stdout, r"gpu/hangs .* was stopped at 1,987, .* within 2\.\d+ s")
        rounds = read_table(self.folder / "run/irregular/rounds.csv")
        self.assertEqual([row["status"] for row in rounds].count("timeout"), 1)
