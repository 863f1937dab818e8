"""Today's outputs against the earlier code's, where a variant is the reference."""

import shutil

from support.gate import SPEND, GateTest, verdicts
from support.own import (
    LOOP,
    ON_SCRIPTED_DEVICE,
    PARAMETERS,
    N,
    X,
    Y,
    array,
    gpu_variant,
    on_device,
    on_host,
    scalar,
    spec,
    variant,
)

HALF = "for (long i = 0; i < n; i++) y[i] = i < n / 2 ? 2 * x[i] : 0;"
LONE = spec(variant() | ON_SCRIPTED_DEVICE, sizes=[100, 200])


class OutputsTest(GateTest):
    def code(self, body, seconds=1e-3):
        self.write("own.c", SPEND + on_host("twice", f"{body} scripted_spend({seconds});"))

    def setUp(self):
        super().setUp()
        self.code(LOOP)


class Against(OutputsTest):
    def test_half_the_work_fails_until_it_is_accepted(self):
        old = self.measure(LONE)
        self.code(HALF, 5e-4)
        run = self.against(LONE, old, status=3)
        self.assertEqual(verdicts(run.folder, "cpu"), ["different"] * 2)
        self.assertRegex(run.stdout, r"y\[50\] is 0, not .*; 50 of 100 elements wrong")
        self.assert_in_files("run again with --accept-outputs", run)
        run = self.against(LONE, old, "--accept-outputs")
        self.assertEqual(verdicts(run.folder, "cpu"), ["faster"] * 2)
        self.assert_in_files("which --accept-outputs allowed", run)

    def test_only_the_sizes_that_differ_fail(self):
        old = self.measure(LONE)
        self.code(LOOP + "if (n > 150) y[n - 1] = 0;")
        self.assertEqual(
            verdicts(self.against(LONE, old, status=3).folder, "cpu"), ["same", "different"]
        )

    def test_the_verdict_names_a_missing_gpu(self):
        a_spec = spec(variant() | ON_SCRIPTED_DEVICE, gpu=[gpu_variant("twice")], advice=False)
        self.write("device.c", on_device("twice", LOOP))
        self.environment = self.environment | {"SCRIPTED_FAIL": "open"}
        run = self.against(a_spec, self.measure(a_spec))
        self.assertIn("side was not measured, in 1 case", run.stdout)
        self.assert_in_files("side was not measured, in 1 case", run)

    def test_the_verdict_names_a_failure_at_a_size_that_is_not_round(self):
        self.write("right.c", on_host("right", LOOP))
        workload = {"args": (N, X, Y), "reference": variant("right", "right.c")}
        a_spec = LONE | {"workload": workload, "sizes": [1024, 4096], "refine": True}
        old = self.measure(a_spec)
        self.code(LOOP.replace("i < n", "i < n / 8 * 8"))
        self.assert_in_files("may need round sizes", self.against(a_spec, old))

    def test_on_the_gpu_alone(self):
        a_spec = spec(gpu=[gpu_variant("twice")], advice=False)
        self.write("device.c", on_device("twice", LOOP))
        old = self.measure(a_spec)
        self.against(a_spec, old)
        self.write("device.c", on_device("twice", HALF))
        self.assertEqual(verdicts(self.against(a_spec, old, status=3).folder), ["different"])

    def test_rounding_and_an_allowed_order_pass(self):
        old = self.measure(LONE)
        self.code(LOOP.replace("2 *", "2.000001f *"))
        self.against(LONE, old)
        self.code(LOOP.replace("x[i]", "x[n - 1 - i]"))
        self.against(LONE, old, status=3)
        self.against(LONE | {"workload": {"args": (N, X, Y | {"order": "any"})}}, old)

    def test_a_reference_or_a_check_judges_instead(self):
        old = self.measure(LONE)
        self.code(HALF)
        check = "const char *fine(long n, const float *x, const float *y) { return 0; }"
        self.write("judges.c", on_host("half", HALF) + check)
        for helper, function in (("reference", "half"), ("check", "fine")):
            judged = {"args": (N, X, Y), helper: variant(function, "judges.c")}
            self.against(LONE | {"workload": judged}, old)

    def test_other_inputs_are_not_compared_and_that_is_said(self):
        def scaled(a, x=X):
            return spec(variant() | ON_SCRIPTED_DEVICE, args=(N, x, Y, scalar("a", "f32", a)))

        body = LOOP.replace("2 *", "a *") + "scripted_spend(1e-3);"
        self.write("own.c", f"{SPEND}void twice({PARAMETERS}, float a) {{ {body} }}")
        old = self.measure(scaled(2))
        for other in (scaled(3), scaled(2, X | {"min": -1})):
            self.assert_in_files("the inputs are not the same", self.against(other, old))
        self.assertNotIn("not compared", self.against(scaled(2) | {"seed": 5}, old).stderr)

    def test_an_output_that_is_renamed_shortened_or_dropped(self):
        old = self.measure(LONE)

        def with_outputs(*outputs):
            return LONE | {"workload": {"args": (N, X, *outputs)}}

        self.against(with_outputs(Y | {"name": "z"}), old)
        self.code(LOOP.replace("i < n", "i < n / 2"))
        run = self.against(with_outputs(Y | {"count": "size / 2"}), old, status=3)
        self.assertIn("y has 50 elements of f32, not 100 of f32", run.stdout)
        body = f"{LOOP} *z = 1; scripted_spend(1e-3);"
        self.write("own.c", f"{SPEND}void twice({PARAMETERS}, float *z) {{ {body} }}")
        both = self.against(with_outputs(Y, array("z", role="out", count=1)), old)
        self.write("own.c", (self.folder / "own.c").read_text().replace("*z = 1", "*z = 2"))
        self.against(with_outputs(Y, array("z", role="out", count=1, check=False)), both)
        self.code(LOOP)
        self.assertIn("there is no z now", self.against(LONE, both, status=3).stdout)

    def test_the_option_needs_a_comparison(self):
        self.assertIn("needs --compare or --against", self.refused(LONE, "--accept-outputs"))


class Nightly(OutputsTest):
    def test_it_fails_every_night_until_it_is_mended_or_accepted(self):
        self.night(LONE)
        self.night(LONE)
        self.code(HALF, 5e-4)
        for _ in range(3):
            self.assertEqual(verdicts(self.night(LONE, status=3).folder, "cpu"), ["different"] * 2)
        self.gpuexp("compare", "results/spec", "--no-plots", status=3)
        self.code(LOOP)
        self.assertEqual(verdicts(self.night(LONE).folder, "cpu"), ["same"] * 2)
        self.code(HALF)
        self.night(LONE, status=3)
        self.gpuexp("compare", "results/spec", "--accept", "--no-plots")
        self.night(LONE)
        self.code(LOOP)
        self.night(LONE, status=3)
        self.night(LONE, "--accept-outputs")
        self.night(LONE)

    def test_a_run_that_was_not_compared_is_not_taken_as_right(self):
        self.night(LONE)
        self.code(HALF)
        self.gpuexp("spec.yaml", "--no-plots")
        self.assertIn("not compared", self.gpuexp("compare", "results/spec", "--no-plots").stderr)
        self.night(LONE, status=3)

    def test_nor_is_one_that_had_no_outputs_at_a_point(self):
        self.night(LONE)
        self.code(LOOP + "if (n > 150) __builtin_trap();")
        self.night(LONE, status=3)
        self.night(LONE, "--set", "sizes=500", status=3)
        self.code(HALF)
        rows = self.night(LONE, status=3).table("compare")
        self.assertEqual([row["verdict"] for row in rows[:2]], ["different"] * 2)

    def test_code_that_is_gone_is_a_caveat(self):
        shutil.rmtree(self.night(LONE).folder / "code/sources")
        self.code(HALF)
        self.assert_in_files("the outputs cannot be compared", self.night(LONE))
