"""A workload's inputs, reference and check; and an output's expect, length, order and check."""

from support.own import (
    LOOP,
    MODES,
    PARAMETERS,
    REAL_CLOCK,
    TWICE,
    N,
    OwnTest,
    X,
    Y,
    array,
    gpu_variant,
    npy,
    on_device,
    on_host,
    said,
    shaped,
    spec,
    variant,
)

HALVE = on_host("halve", LOOP.replace("2 *", "0.5F *"))
KEPT = {"name": "kept", "type": "i32", "role": "result"}


class Inputs(OwnTest):
    def test_every_variant_gets_what_it_makes(self):
        self.write(
            "make.c",
            """#include <stdint.h>
            void rising(long n, float *x, float *y, uint64_t seed) {
                x[0] = seed % 1000;
                for (long i = 1; i < n; i++) x[i] += x[i - 1]; }""",
        )
        sorts = LOOP + "for (long i = 1; i < n; i++) if (x[i] < x[i - 1]) y[i] = 0;"
        self.write("own.c", TWICE + on_host("needs_order", sorts))
        self.write("device.c", on_device("on_gpu", sorts))
        keys = {"gpu": [gpu_variant("on_gpu")], "modes": MODES}
        variants = [variant(), variant("needs_order")]
        self.measure(spec(*variants, **keys), status=1)
        run = self.measure(spec(*variants, helpers={"inputs": variant("rising", "make.c")}, **keys))
        self.assert_all_ok(run)
        self.assertNotIn("from 0 to 1", run.stdout)

    def test_the_seed_decides_and_so_does_that_of_rand(self):
        self.write(
            "make.c",
            """#include <stdio.h>
            #include <stdlib.h>
            void make(unsigned long seed, float *x) { printf("said %lu %d\\n", seed, rand()); }""",
        )
        helpers = {"inputs": variant("make", "make.c", args=["seed", "x"])}
        runs = [
            said(
                self.measure(spec(variant(), helpers=helpers, sizes="1Mi", seed=s), env=REAL_CLOCK)
            )
            for s in (1, 1, 2)
        ]
        # The clock decides how many fresh inputs the guards ask for.
        fewer, more = sorted(runs[:2], key=len)
        self.assertTrue(fewer)
        self.assertLessEqual(fewer, more)
        self.assertEqual(runs[0] & runs[2], set())

    def test_inputs_that_differ_between_processes_do_not_make_a_variant_wrong(self):
        self.write("make.c", "#include <unistd.h>\nvoid make(float *x) { *x = getpid(); }")
        helpers = {"inputs": variant("make", "make.c", args=["x"])}
        row = self.measure(spec(variant(), helpers=helpers), status=1).row()
        self.assertNotEqual(row["status"], "wrong")
        self.assertIn("inputs function", row["reason"])

    def test_a_crash_in_it_is_named(self):
        self.write("make.c", "void make(float *x) { __builtin_trap(); }")
        helpers = {"inputs": variant("make", "make.c", args=["x"])}
        self.assertIn(
            "inputs function",
            self.measure(spec(variant(), helpers=helpers), status=1).row()["reason"],
        )


class Judges(OwnTest):
    def setUp(self):
        super().setUp()
        self.write("own.c", TWICE + HALVE)

    def test_a_reference_judges_the_first_variant_too_and_is_not_timed(self):
        helpers = {"reference": variant(source=self.write("slow.cpp", TWICE))}
        run = self.measure(spec(variant("halve"), variant(), helpers=helpers), status=1)
        self.assertEqual(self.statuses(run), {"halve": "wrong", "twice": "ok"})
        self.assertIn("compared with those of the reference function, twice.", run.stdout)
        self.assertIn("reference function, twice", run.manifest["check_note"])

    def test_a_check_replaces_the_comparison(self):
        self.write(
            "judge.c",
            """const char *grows(long n, const float *x, const float *y) {
                for (long i = 0; i < n; i++) if (!(y[i] >= x[i])) return "y is below x";
                return 0; }""",
        )
        self.write("device.c", on_device("thrice", LOOP.replace("2", "3")) + on_device("idle", ""))
        gpu = [gpu_variant("thrice"), gpu_variant("idle")]
        helpers = {"check": variant("grows", "judge.c")}
        run = self.measure(
            spec(variant("halve"), variant(), gpu=gpu, modes=MODES, helpers=helpers), status=1
        )
        outcomes = {(row["variant"], row["status"]) for row in run.rows()}
        self.assertEqual(
            outcomes, {("halve", "wrong"), ("twice", "ok"), ("thrice", "ok"), ("idle", "wrong")}
        )
        self.assertIn("y is below x", run.row(variant="halve", mode="")["reason"])
        self.assertIn("judged by the check function, grows", run.stdout)

    def test_a_check_that_passes_nan_does_not_pass_unwritten_outputs(self):
        self.write("own.c", TWICE + on_host("short_of_one", LOOP.replace("i < n", "i < n - 1")))
        self.write("judge.c", f"const char *lax({PARAMETERS}) {{ return 0; }}")
        variants, helpers = (
            [variant(), variant("short_of_one")],
            {"check": variant("lax", "judge.c")},
        )
        run = self.measure(spec(*variants, helpers=helpers), status=1)
        self.assertIn("y[99] is NaN as before the call", run.row(status="wrong")["reason"])
        self.assert_all_ok(
            self.measure(spec(*variants, helpers=helpers, args=[N, X, Y | {"check": False}]))
        )

    def test_a_check_that_changes_an_input_is_named(self):
        self.write("judge.c", "const char *spoils(float *x) { *x = -1; return 0; }")
        run = self.measure(
            spec(variant(), helpers={"check": variant("spoils", "judge.c", args=["x"])}), status=1
        )
        self.assertIn("the check function wrote to an input", run.row()["reason"])
        self.assertNotIn("No other variant ran", run.stdout)

    def test_a_check_must_give_a_reason(self):
        self.write("judge.c", f"int judge({PARAMETERS}) {{ return 1; }}")
        stderr = self.refused(spec(variant(), helpers={"check": variant("judge", "judge.c")}))
        self.assertIn("returns int, but a check returns const char *", stderr)

    def test_expect(self):
        x = array("x", file=self.write("x.npy", npy([1, 2, 3])))
        y = Y | {"expect": self.write("want.npy", npy([2, 4, 6]))}
        run = self.measure(spec(variant("halve"), variant(), args=[N, x, y], sizes=3), status=1)
        self.assertEqual(self.statuses(run), {"halve": "wrong", "twice": "ok"})
        self.assertRegex(run.row(variant="halve")["reason"], r"against .*want\.npy")
        self.assertIn("The right values of y came from expect.", run.stdout)
        self.assertIn("the expect of y", run.manifest["fingerprints"]["outside"])

    def test_an_unchecked_output_is_named(self):
        head = f"({PARAMETERS}, int *steps)"
        self.write(
            "own.c", f"void a{head} {{ {LOOP} *steps = 1; }} void b{head} {{ {LOOP} *steps = 2; }}"
        )
        steps = array("steps", "i32", "out", count=1)
        self.measure(spec(variant("a"), variant("b"), args=[N, X, Y, steps]), status=1)
        run = self.measure(
            spec(variant("a"), variant("b"), args=[N, X, Y, steps | {"check": False}])
        )
        self.assertIn("The values of steps were not checked", run.stdout)

    def test_a_kept_spec_runs_its_helpers_from_the_copies(self):
        helpers = {"reference": variant(source=self.write("slow/slow.c", TWICE))}
        run = self.measure(spec(variant(), helpers=helpers))
        (self.folder / "slow/slow.c").unlink()
        self.assert_all_ok(self.measure(run.folder / "spec.yaml"))

    def test_mistakes(self):
        self.write("want.npy", npy([2, 4, 6]))
        constant, expected = X | {"fill": 1}, Y | {"expect": "want.npy"}
        for message, args, helpers in [
            ("x changes with the seed", [X, expected], {}),
            ("has 3 elements, but the count of y is 100", [constant, expected], {}),
            ("there is no such file", [constant, Y | {"expect": "gone.npy"}], {}),
            ("the reference would go unused", [constant, expected], {"reference": variant()}),
            ("check replaces the comparison", [X, Y], {"reference": variant(), "check": variant()}),
            ("nothing would be checked", [X, Y | {"check": False}], {}),
            ("x is no output, so it takes no order", [X | {"order": "any"}, Y], {}),
            ("must name an output of one integer", [X, Y | {"length": "n"}], {}),
            ("inputs needs a function", [X, Y], {"inputs": "make.c"}),
            ("so it takes no setup", [X, Y], {"check": variant(setup="twice")}),
        ]:
            self.assert_spec_refused(message, spec(variant(), args=[N, *args], helpers=helpers))


class Compaction(OwnTest):
    def setUp(self):
        super().setUp()
        self.write(
            "own.c",
            f"""int forwards({PARAMETERS}) {{ int k = 0;
                for (long i = 0; i < n; i++) if (x[i] > 0.5F) y[k++] = x[i];
                return k; }}
            int backwards({PARAMETERS}) {{ int k = 0;
                for (long i = n; i--;) if (x[i] > 0.5F) y[k++] = x[i];
                y[k] = -1;
                return k; }}
            int repeats({PARAMETERS}) {{ int k = backwards(n, x, y); y[0] = y[1]; return k; }}
            int loses({PARAMETERS}) {{ return backwards(n, x, y) - 1; }}
            int boasts({PARAMETERS}) {{ return backwards(n, x, y) + n; }}""",
        )

    def outcomes(self, y, x=X, **keys):
        variants = [
            variant(name) for name in ("forwards", "backwards", "repeats", "loses", "boasts")
        ]
        run = self.measure(
            spec(*variants, args=[N, x, Y | y, KEPT | keys.pop("kept", {})], **keys), status=1
        )
        return {row["variant"]: row["reason"] for row in run.rows(status="wrong")}

    def test_only_the_first_elements_count_in_any_order(self):
        wrong = self.outcomes({"length": "kept", "order": "any"})
        self.assertCountEqual(wrong, ["repeats", "loses", "boasts"])
        self.assertIn("once both are sorted", wrong["repeats"])
        self.assertIn("kept", wrong["loses"])
        self.assertIn("but y holds only 100", wrong["boasts"])
        self.assertIn("backwards", self.outcomes({"length": "kept"}))

    def test_an_expect_may_hold_only_those(self):
        x = array("x", file=self.write("x.npy", npy([1, 0, 3, 0, 2])))
        y = {"length": "kept", "order": "any", "expect": self.write("y.npy", npy([3, 2, 1]))}
        wrong = self.outcomes(y, x, sizes=5, kept={"check": False})
        self.assertCountEqual(wrong, ["repeats", "loses", "boasts"])

    def test_keeping_nothing_checks_nothing(self):
        args = [N, X | {"max": 0.25}, Y | {"length": "kept"}, KEPT]
        self.assertIn(
            "y has a length of 0, so the check shows nothing",
            self.measure(spec(variant("forwards"), args=args)).stdout,
        )

    def test_crowded_rows_within_the_tolerance_find_their_partners(self):
        each = "for (long i = 0; i < 2 * n; i++)"
        each += " y[(i + 14) % (2 * n)] = x[i] * (1 + {} * (i % 3 - 1));"
        bodies = {
            "exact": LOOP.replace("2 * x", "x").replace("< n", "< 2 * n"),
            "near": each.format(0.009),
            "far": each.format(0.2),
        }
        self.write_each(on_host, bodies)
        y = shaped("y", ["size", 2], role="out", order="any", tolerance={"rel": 0.01})
        run = self.measure(
            spec(*map(variant, bodies), args=[N, shaped("x", ["size", 2]), y], sizes=20000),
            status=1,
            env=REAL_CLOCK,
        )
        self.assertEqual(self.statuses(run), {"exact": "ok", "near": "ok", "far": "wrong"})

    def test_rows_stay_whole(self):
        each = (
            "for (long i = 0; i < n; i++) y[2 * i] = x[2 * ({})], y[2 * i + 1] = x[2 * ({}) + 1];"
        )
        back = "n - 1 - i"
        bodies = {"same": ("i", "i"), "reversed": (back, back), "torn": ("i", back)}
        self.write_each(on_host, {name: each.format(*at) for name, at in bodies.items()})
        args = [N, shaped("x", ["size", 2]), shaped("y", ["size", 2], role="out", order="any")]
        run = self.measure(spec(*map(variant, bodies), args=args), status=1)
        self.assertEqual(self.statuses(run), {"same": "ok", "reversed": "ok", "torn": "wrong"})
