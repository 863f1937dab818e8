"""`search`: a share of a large space is tried, and the best of those race."""

import json
import shutil

from support.gate import GateTest
from support.own import ON_SCRIPTED_DEVICE, N, OwnTest, X, Y, scalar, spec, variant
from support.program import MODULES

BEST_S = 100e-6
KNOBS = "abcd"
# The best has a 4, b 2 and c 5 at small sizes, and a 5 from size 2000 on. d changes nothing.
SOURCE = """#include <stdlib.h>
#include "scripted/scripted.h"
static double cost(long n, int a, int b, int c) {{
    return {factor} * 100e-6 * (1 + 0.5 * abs(a - 4 - (n >= 2000))) * (1 + 0.2 * abs(b - 2)) *
           (1 + 0.1 * abs(c - {best_c}));
}}
static void nothing(void *unused) {{}}
void plain(long n, const float *x, float *y) {{ scripted_spend(100e-9 * n); }}
void host(long n, const float *x, float *y, int a, int b, int c, int d) {{
    scripted_spend(cost(n, a, b, c));
}}
void card(long n, const float *x, float *y, int a, int b, int c, int d) {{
    double seconds = cost(n, a, b, c) - SCRIPTED_LAUNCH_S - SCRIPTED_WAIT_S;
    scripted_launch(GIVEN_STREAM, seconds, nothing, &seconds, sizeof seconds);
}}
"""
PLAIN = variant("plain", args=["n", "x", "y"]) | ON_SCRIPTED_DEVICE
HOST, CARD = (variant(name) | ON_SCRIPTED_DEVICE for name in ("host", "card"))


def space(*cpu, **keys):
    """864 settings, of which `where` allows 720."""
    args = [N, X, Y, *(scalar(knob, "i32", knob) for knob in KNOBS)]
    six = {"from": 1, "to": 6, "step": 1}
    usual = {
        "sizes": 1000,
        "params": {"a": six, "b": six, "c": six, "d": [1, 2, 3, 4]},
        "tune": list(KNOBS),
        "where": "a != b",
        "search": 64,
        "rounds": "auto",
        "advice": False,
    }
    return spec(*cpu, args=args, helpers={"check": False}, **usual | keys)


def setting_of(row):
    return "".join(row[f"param_{knob}"] for knob in KNOBS)


def tries_of(run, **columns):
    return [setting_of(row) for row in run.rows(**columns) if row["search"]]


def winners_of(run):
    return [row for row in run.rows(status="ok") if row["search"] and "heats" not in row["flags"]]


class SearchTest(OwnTest):
    def setUp(self):
        super().setUp()
        self.write_source()

    def write_source(self, factor=1, best_c=5):
        self.write("own.c", SOURCE.format(factor=factor, best_c=best_c))


class Finding(SearchTest):
    def test_it_finds_the_best_and_says_what_it_tried_and_which_knobs_matter(self):
        run = self.measure(space(PLAIN, HOST))
        tries = tries_of(run)
        self.assertEqual((len(tries), len(set(tries))), (64, 64))
        self.assertFalse([each for each in tries if each[0] == each[1]])
        (winner,) = winners_of(run)
        self.assertEqual((setting_of(winner)[:3], winner["launch_rank"]), ("425", "best"))
        self.assert_near(winner["time_s"], BEST_S)
        self.assert_near(winner["speedup"], 1)
        self.assertIn("a search tried 64 of 720 settings\n", run.stdout)
        self.assertRegex(run.stdout, r"worst value costs at 1k: a 2\.50×, b 1\.80×, c 1\.40×\n")
        self.assertIn("no clear effect of its own: d\n", run.stdout)
        self.assertIn("searching, ", run.stderr)
        self.assertEqual(len(run.rows(variant="plain")), 1)

    def test_a_large_effect_that_depends_on_other_knobs_is_not_dismissed(self):
        self.write_source(factor="((a + b + c) % 2 && c < 3 ? 200 : (a + b) % 3 ? 1 : 30)")
        run = self.measure(space(PLAIN, HOST))
        self.assertRegex(run.stdout, r"may matter much, but the tries do not show it clearly: a, b")

    def test_only_later_rounds_give_the_winners_time_and_the_baseline_waits_for_them(self):
        for rounds, precision in (("auto", "none"), (3, "none"), ("auto", "5%")):
            with self.subTest(rounds=rounds, precision=precision):
                run = self.measure(
                    space(PLAIN, HOST, search=24, rounds=rounds, precision=precision)
                )
                (winner,) = winners_of(run)
                batches = {winner["case"]: set(), run.row(variant="plain")["case"]: set()}
                for row in run.table("rounds"):
                    if row["heat"] != "1":
                        batches[row["case"]].add(row["sweep_batch"])
                own, baselines = batches.values()
                self.assertEqual(len(own), int(winner["rounds"]))
                self.assertGreaterEqual(len(own), 2 if rounds == "auto" else rounds)
                self.assertLessEqual(own, baselines)
                self.assertLessEqual(len(baselines - own), 2)
                self.assertNotIn("partial", "".join(row["flags"] for row in run.rows()))

    def test_a_try_that_went_no_further_has_no_rank(self):
        run = self.measure(space(HOST, search=24))
        ranked = [row["rounds"] != "1" for row in run.rows()]
        self.assertEqual([bool(row["launch_rank"]) for row in run.rows()], ranked)
        self.assertEqual(sum(ranked), 16)

    def test_sizes_teach_each_other_and_the_winner_runs_in_every_mode(self):
        keys = {"sizes": [500, 4000, 8000], "modes": ["pinned", "resident"], "refine": True}
        run = self.measure(space(PLAIN, gpu=[CARD], **keys))
        for size, best in ((500, "425"), (4000, "525")):
            won = {
                row["mode"]: setting_of(row) for row in winners_of(run) if row["size"] == str(size)
            }
            self.assertEqual(won, dict.fromkeys(keys["modes"], best + won["resident"][3]))
            self.assertEqual(len(tries_of(run, size=size, mode="pinned")), 1)
        self.assertIn("425", [each[:3] for each in tries_of(run, size=4000)[8:12]])
        self.assertLess(len(tries_of(run, size=8000, mode="resident")), 48)
        self.assertRegex(
            run.stdout, "at 500: a 4, b 2, c 5, d .; .* 3 settings that differ only in d\n"
        )
        refined = [row for row in run.rows(mode="resident") if "refined" in row["flags"]]
        self.assertTrue(refined)
        self.assertEqual({setting_of(row)[:3] for row in refined}, {"425", "525"})
        (crossing,) = [
            row
            for row in run.table("crossovers")
            if row["mode"] == "resident" and row["variant"] == "best"
        ]
        self.assert_near(crossing["size"], 1000, 0.05)

    def test_blocks_and_a_plug_ins_knobs_are_searched_too(self):
        knobs = {
            "workload": str(MODULES / "knobs.so"),
            "sizes": 1000,
            "params": {"tile": {"from": 1, "to": 30, "step": 1}},
            "tune": "tile",
            "cpu": "none",
            "gpu": {"modes": "resident", "block": [1024, 64, 512, 128, 256, 2048]},
            "where": "block != 64",
            "search": 48,
        }
        run = self.measure(knobs)
        self.assertRegex(run.stdout, r"block 256, tile 7, clearly\n.* tried 48 of 150 settings")
        self.assertFalse(run.rows(block_x=64))


class Resuming(SearchTest):
    def test_the_seed_decides_the_tries_and_a_resumed_run_has_the_same(self):
        keys = {"search": 32, "sizes": [1000, 2000]}
        whole = self.measure(space(HOST, **keys))
        self.assertNotEqual(
            tries_of(self.measure(space(HOST, seed=2, search=4))), tries_of(whole)[:4]
        )
        run = self.measure(space(HOST, **keys), "--budget", "1us", status=5)
        self.assertLess(len(tries_of(run)), len(tries_of(whole)))
        self.gpuexp("--resume", run.folder, "--no-plots")
        self.assertEqual(tries_of(run), tries_of(whole))

        shutil.rmtree(run.folder)
        shutil.copytree(whole.folder, run.folder)
        (run.folder / "run.json").write_text(json.dumps(whole.manifest | {"state": "running"}))
        rounds = (whole.folder / "rounds.csv").read_bytes()
        (run.folder / "rounds.csv").write_bytes(rounds[: len(rounds) * 9 // 10])
        self.gpuexp("--resume", run.folder, "--no-plots")
        self.assertEqual(tries_of(run), tries_of(whole))
        self.assertEqual([setting_of(row)[:3] for row in winners_of(run)], ["425", "525"])

    def test_shards_search_their_own_sizes(self):
        a_spec = self.write_spec(space(HOST, search=16, sizes=[1000, 2000]))
        for shard in (1, 2):
            self.gpuexp(a_spec, "--shard", f"{shard}/2", "-o", f"shards/{shard}", "--no-plots")
        answer = self.gpuexp("merge", "shards/1", "shards/2", "-o", "whole", "--no-plots").stdout
        self.assertIn("a search tried 16 of 720 settings at each size", answer)


class Compiling(SearchTest):
    def with_macros(self, condition, **keys):
        text = (self.folder / "own.c").read_text()
        self.write(
            "macros.c",
            f"""{text}
            _Static_assert({condition}, "not that one");
            void f(long n, const float *x, float *y) {{ scripted_spend(cost(n, A, B, 5)); }}""",
        )
        own = variant("f", "macros.c", args=["n", "x", "y"], defines={"A": "a", "B": "b"})
        return space(own | ON_SCRIPTED_DEVICE, **keys)

    def test_settings_are_compiled_as_they_are_tried_and_again_on_resuming(self):
        a_spec = self.with_macros("A != 3", search=16)
        run = self.measure(a_spec, "--budget", "1us", status=5)
        self.assertLessEqual(len(list(run.folder.glob("code/*.so"))), 8)
        self.write("macros.c", "the run has its own copy")
        answer = self.gpuexp("--resume", run.folder, "--no-plots").stdout
        self.assertIn("a search tried 16 of 30 settings, and skipped", answer)
        for row in run.rows():
            a, b = int(row["param_a"]), int(row["param_b"])
            if a == 3:
                self.assertRegex(row["reason"], "does not compile: .*not that one")
            else:
                self.assert_near(
                    row["time_s"], BEST_S * (1 + abs(a - 4) / 2) * (1 + abs(b - 2) / 5)
                )

    def test_a_source_that_changes_during_the_search_stops_it(self):
        a_spec = self.with_macros("1", search=16)
        with open(self.folder / "macros.c", "a") as source:
            source.write(f"""
                #include <stdio.h>
                __attribute__((constructor)) static void edit(void) {{
                    FILE *file = fopen("{self.folder}/macros.c", "a");
                    fputs("\\n", file), fclose(file);
                }}""")
        run = self.measure(a_spec, status=4)
        self.assertIn("macros.c has changed, and the run has more of it to compile", run.stderr)
        self.assertEqual(len(run.rows()), 8)

    def test_the_earlier_winner_is_compiled_again_for_a_duel(self):
        old = self.measure(self.with_macros("1", search=16))
        self.assertGreaterEqual(tries_of(old).index(setting_of(winners_of(old)[0])), 8)
        self.write_source(factor=1.5)
        run = self.measure(self.with_macros("1", search=16), "--against", old.folder, status=3)
        self.assert_near(run.table("compare")[0]["ratio"], 1.5)

    def test_unlucky_first_draws_are_no_mistake_but_no_good_setting_is(self):
        first = tries_of(self.measure(self.with_macros("1", search=6), "--budget", "1us", status=5))
        condition = " && ".join(f"(A != {each[0]} || B != {each[1]})" for each in first)
        run = self.measure(self.with_macros(condition, search=6))
        self.assertEqual([row["status"] for row in run.rows()], ["skipped"] * 3 + ["ok"] * 3)
        self.assert_not_built(self.refused(self.with_macros("0", search=6)), ["f"])


class Planning(SearchTest):
    def listing(self, a_spec, status=0):
        process = self.gpuexp("check", self.write_spec(a_spec), status=status)
        return process.stdout + process.stderr

    def test_auto_tries_all_unless_there_are_many_settings_or_builds(self):
        self.assertIn("720 cases", self.listing(space(HOST, search="auto")))
        compiled = HOST | {"defines": {knob.upper(): knob for knob in KNOBS}}
        self.assertIn("a search of 720 settings", self.listing(space(compiled, search="auto")))
        self.assertIn("720 cases", self.listing(space(compiled, search="all")))

    def test_a_million_settings_are_planned_and_more_are_refused(self):
        def of(count):
            axes = dict.fromkeys("abc", {"from": 1, "to": 100, "step": 1})
            return space(PLAIN, HOST, params=axes | {"d": list(range(count))}, search="auto")

        self.assertIn("a search of 990000 settings", self.listing(of(1)))
        self.assertIn("2000000 settings before where; the limit is 1Mi", self.listing(of(2), 2))

    def test_only_narrows_the_space(self):
        self.assertIn("a search of 120 settings", self.listing(space(HOST, only="a=2")))
        self.assertIn(" 4 cases", self.listing(space(HOST, only="a=2,b=3,c=1")))

    def test_named_settings_move_together_in_a_search(self):
        pairs = [{"name": f"p{a}{b}", "a": a, "b": b} for a in range(1, 5) for b in range(1, 5)]
        params = {"pair": pairs, "c": [1, 2, 3], "d": [1, 2]}
        listing = self.listing(space(HOST, params=params, tune=["pair", "c", "d"], search=16))
        self.assertIn("a search of 72 settings", listing)
        self.assertNotRegex(listing, r"pair=p(\d)(\d)/(?!.*a=\1/b=\2/)")

    def test_a_mistake_that_only_a_later_setting_shows_skips_that_setting(self):
        a_spec = space(HOST, search=48)
        a_spec["workload"]["args"][-1] = scalar(
            "d", "i32", "d / (1 + (a == 4 && b == 2 && d == 1))"
        )
        run = self.measure(a_spec)
        self.assertEqual({setting_of(row)[:2] for row in run.rows(status="skipped")}, {"42"})
        self.assertEqual(setting_of(winners_of(run)[0])[:3], "425")

    def test_mistakes(self):
        twins = space(HOST, baseline={"e": 1})
        twins["params"] = twins["params"] | {"e": [1, 2]}
        self.assert_spec_refused("so that cannot be its baseline", twins)
        self.assert_spec_refused("search must be from 2 to 10000", space(HOST, search=0))
        self.assert_spec_refused("none satisfies where", space(HOST, where="a > 9"))


class Comparing(SearchTest, GateTest):
    def test_winners_are_compared_even_if_they_differ(self):
        a_spec = space(HOST, search=40)
        first = self.night(a_spec)
        self.write_source(best_c=2)
        for run in (self.against(a_spec, first), self.night(a_spec)):
            self.assertEqual([row["verdict"] for row in run.table("compare")], ["same"])
            self.assertEqual(setting_of(winners_of(run)[0])[:3], "422")
        self.write_source(factor=1.5, best_c=3)
        for run in (self.against(a_spec, first, status=3), self.night(a_spec, status=3)):
            self.assertEqual([row["verdict"] for row in run.table("compare")], ["slower"])
            self.assert_ratio(run, 1.5)
