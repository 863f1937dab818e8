"""How few calls a long function gets, and that no shortcut changes a time or a verdict."""

from collections import Counter

from support.own import LOOP, OwnTest, on_host, priced, priced_spec, said, variant

RACE = {"rounds": "auto", "gpu": ()}


class Counted(OwnTest):
    def run_with(self, bodies, *options, status=0, **keys):
        """Each body has the count of `calls` in its process. `self.calls` has those of the run."""
        count = 'static long calls; calls++; fprintf(stderr, "call %s %ld\\n", __func__, n);'
        self.write_each(
            priced, {name: count + body for name, body in bodies.items()}, "#include <stdio.h>\n"
        )
        run = self.measure(priced_spec(*bodies, **{"gpu": ()} | keys), *options, status=status)
        words = [line.split() for line in run.stderr.splitlines() if line.startswith("call ")]
        self.calls = Counter((name.removesuffix("_cost"), int(size)) for _, name, size in words)
        return run


class Dear(Counted):
    def test_a_second_long_function_is_called_seven_times_with_its_reference(self):
        run = self.run_with({"slow": f"{LOOP} cost = 1;"}, sizes=1024, refine=True)
        self.assert_near(run.row()["time_s"], 1)
        self.assertEqual(self.calls, {("slow", 1024): 7})

    def test_first_calls_that_compile_stay_out(self):
        for slow_calls in 1, 2:
            for cost_s in 1e-3, 0.5:
                with self.subTest(slow_calls=slow_calls, cost_s=cost_s):
                    body = f"{LOOP} cost = calls <= {slow_calls} ? 2 : {cost_s};"
                    run = self.run_with({"compiles": body}, rounds=3)
                    for row in run.table("rounds"):
                        self.assert_near(row["median_s"], cost_s)

    def test_a_result_that_is_kept_does_not_shorten_the_time(self):
        body = f"static float seen; {LOOP} cost = x[0] == seen ? 1e-6 : 1; seen = x[0];"
        run = self.run_with({"keeps": body}, sizes="256Ki")
        self.assert_near(run.row()["time_s"], 1)
        self.assertIn("remembers", run.row()["flags"])

    def test_the_questions_are_asked_before_a_variant_is_blamed(self):
        steps = "for (long i = 0; i < n; i++) y[i] = x[i] + calls; cost = 1;"
        run = self.run_with({"steps": steps, "twin": steps})
        self.assert_all_ok(run)
        self.assertTrue(all("stateful" in row["flags"] for row in run.rows()))

        cancels = "for (long i = 0; i < n; i++) y[i] = (float)(1e4 * ({}) - 1e4 * x[i]); cost = 1;"
        bodies = {
            "exact": cancels.format("x[i] + 1e-4 * x[(i + 1) % n] + 1e-3 * sin(1e4 * x[i])"),
            "rounded": cancels.format("x[i] + 1e-4 * x[(i + 1) % n] + 1e-3 * sinf(1e4f * x[i])"),
            "wrong": cancels.format("x[i] + 1e-3"),
        }
        statuses = self.statuses(self.run_with(bodies, status=1))
        self.assertEqual(statuses, {"exact": "ok", "rounded": "ok", "wrong": "wrong"})


class FarBehind(Counted):
    SIZES = [1000, 2000, 4000, 8000, 16000]

    def race(self, slow, *options, **keys):
        bodies = {"quick": f"{LOOP} cost = 1e-7 * n;", "slow": slow}
        return self.run_with(bodies, *options, sizes=self.SIZES, **RACE | keys)

    def test_its_largest_sizes_get_one_call_and_an_interval(self):
        run = self.race(f"{LOOP} cost = 2e-6 * n;")
        for size in 8000, 16000:
            row = run.row(variant="slow", size=size)
            self.assertEqual((self.calls["slow", size], row["rounds"], row["flags"]), (1, "1", ""))
            for column in "speedup_lo", "speedup", "speedup_hi":
                self.assert_near(row[column], 0.05)

    def test_one_that_is_slower_than_foreseen_gets_no_long_warm_up(self):
        run = self.race(f"{LOOP} cost = 2e-6 * n * (n == 16000 ? 1.3 : 1);")
        self.assert_near(run.row(variant="slow", size=16000)["time_s"], 41.6e-3)
        self.assertEqual(self.calls["slow", 16000], 3)

    def test_that_call_is_checked(self):
        run = self.race(f"{LOOP} y[n - 1] += n > 8000; cost = 2e-6 * n;", status=1)
        self.assertEqual(run.row(variant="slow", size=16000)["status"], "wrong")

    def test_a_case_that_is_less_far_behind_or_will_be_judged_is_not_spared(self):
        self.assertEqual(self.race(f"{LOOP} cost = 8e-7 * n;").rows()[-1]["rounds"], "2")
        run = self.race(f"{LOOP} cost = 2e-6 * n;", precision="5%")
        self.assertEqual(run.row(variant="slow", size=16000)["rounds"], "5")

    def test_a_case_that_catches_up_meets_the_guards_after_all(self):
        keeps = "static float seen; cost = n < 16000 ? 2e-6 * n : x[0] == seen ? 1e-6 : 1e-3;"
        row = self.race(f"{LOOP} {keeps} seen = x[0];").row(variant="slow", size=16000)
        self.assert_near(row["time_s"], 1e-3)


class SlowStarts(Counted):
    def test_one_slow_spell_is_not_waited_for_in_later_rounds(self):
        once = f"""static int is_slow = -1; static double spent; {LOOP}
            if (is_slow < 0 && calls > 8) is_slow = fopen("{self.folder}/spell", "wx") != NULL;
            spent += cost = (calls <= 8 ? !fopen("{self.folder}/spell", "r") : is_slow)
                && spent < 60e-3 ? 600e-6 : 200e-6;"""
        run = self.run_with({"steady": f"{LOOP} cost = 2e-4;", "once": once}, sizes=[100, 200])
        rounds = [row for row in run.table("rounds") if "/once/" in row["case"]]
        self.assertEqual({row["slow_start_us"] for row in rounds}, {""})
        self.assertGreater(float(rounds[0]["guards_s"]), 0.1)
        for row in rounds:
            self.assert_near(row["median_s"], 200e-6)

    def test_a_slow_start_is_waited_for_only_at_the_sizes_that_have_it(self):
        body = f"static double spent; {LOOP} spent += cost = n < 200 && spent < 0.06 ? 6e-4 : 2e-4;"
        run = self.run_with({"steady": f"{LOOP} cost = 2e-4;", "some": body}, sizes=[100, 200])
        last = {row["case"]: row for row in run.table("rounds")}
        small, large = (last[run.row(variant="some", size=size)["case"]] for size in (100, 200))
        self.assertGreater(float(small["warmup_s"]), 0.06)
        self.assertLess(float(large["warmup_s"]), 0.02)
        self.assert_near(small["median_s"], 200e-6)


class StartingAhead(OwnTest):
    def most_workers_beside_the_reference(self, **env):
        self.write_each(priced, {name: f"{LOOP} cost = 1e-3;" for name in "abc"})
        count = """char path[99]; int pid, count = -1;
            sprintf(path, "/proc/%d/task/%d/children", getppid(), getppid());
            for (FILE *file = fopen(path, "r"); fscanf(file, "%d", &pid) == 1;) count++;
            fprintf(stderr, "said %d\\n", count);"""
        headers = "#include <stdio.h>\n#include <unistd.h>\n"
        self.write("reference.c", headers + on_host("twice", count + LOOP))
        helpers = {"reference": variant(source="reference.c")}
        a_spec = priced_spec("a", "b", "c", helpers=helpers, rounds=1) | {"cpu": "none"}
        run = self.measure(a_spec, env=env)
        self.assert_all_ok(run)
        return max(map(int, said(run)))

    def test_gpu_workers_start_beside_the_reference_if_the_gpu_has_room(self):
        counts = [
            self.most_workers_beside_the_reference(SCRIPTED_FREE_BYTES=str(gib << 30))
            for gib in (1, 80)
        ]
        self.assertEqual(counts, [2, 4])  # with the one that planned
