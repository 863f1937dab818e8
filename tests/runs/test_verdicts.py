"""Honest C passes, wrong C fails, and the reason is true."""

from support.own import (
    LOOP,
    ON_SCRIPTED_DEVICE,
    REAL_CLOCK,
    N,
    OwnTest,
    X,
    Y,
    array,
    gpu_variant,
    on_device,
    on_host,
    shaped,
    spec,
    variant,
)
from support.program import MODULES, NO_GPU, TALLY
from support.verdicts import A_FEW_CALLS, INEXACT, KEPT, advised_tolerance, verdict_flags

STATEFUL = frozenset({"stateful"})
SUM_ARGS = N, array("x", fill="normal"), {"name": "sum", "type": "f32", "role": "result"}
SUMS = """
float exact(long n, const float *x) {
    double s = 0;
    for (long i = 0; i < n; i++) s += x[i];
    return s;
}
float simd(long n, const float *x) {
    float s = 0;
    #pragma omp simd reduction(+:s)
    for (long i = 0; i < n; i++) s += x[i];
    return s;
}
float shared(long n, const float *x) {
    float s = 0;
    #pragma omp parallel for reduction(+:s)
    for (long i = 0; i < n; i++) s += x[i];
    return s;
}
"""
# Hilbert's matrix of order 6 has a condition number of 1.5e7.
SOLVES = """
void hilbert(long n, double *a) {
    for (long i = 0; i < n * n; i++) a[i] = 1.0 / (i / n + i % n + 1);
}
#define SOLVE(name, real, AT) \\
    void name(long n, const double *a, const double *b, double *x) { \\
        real m[n][n + 1]; \\
        for (long i = 0; i < n; i++) { \\
            for (long j = 0; j < n; j++) m[i][j] = a[AT(i) * n + AT(j)]; \\
            m[i][n] = b[AT(i)]; \\
        } \\
        for (long k = 0; k < n; k++) \\
            for (long i = k + 1; i < n; i++) \\
                for (long j = n; j >= k; j--) m[i][j] -= m[i][k] / m[k][k] * m[k][j]; \\
        for (long k = n - 1; k >= 0; k--) { \\
            x[AT(k)] = m[k][n] /= m[k][k]; \\
            for (long i = 0; i < k; i++) m[i][n] -= m[i][k] * m[k][n]; \\
        } \\
    }
#define FORWARD(i) (i)
#define BACKWARD(i) (n - 1 - (i))
SOLVE(forward, double, FORWARD)
SOLVE(backward, double, BACKWARD)
SOLVE(in_f32, float, FORWARD)
"""
VARIANCES = """
#include <stdlib.h>
#include <string.h>
static float cut(float value) {
    unsigned bits;
    memcpy(&bits, &value, 4);
    bits = (bits + 0x8000) & 0xffff0000;
    memcpy(&value, &bits, 4);
    return value;
}
#define VARIANCE(name, real, count, LOAD) \\
    float name(long n, const float *x) { \\
        real mean = 0, s = 0; \\
        for (long i = 0; i < n; i++) mean += x[i]; \\
        mean /= n; \\
        for (long i = 0; i < count; i++) s += (LOAD(x[i]) - mean) * (LOAD(x[i]) - mean); \\
        return s / n; \\
    }
VARIANCE(exact, double, n, )
VARIANCE(serial, float, n, )
VARIANCE(short_of_one, double, n - 1, )
VARIANCE(in_bf16, double, n, cut)
"""
STEPS = """
#include <stdlib.h>
#include "scripted/scripted.h"
static double *u;
void start(long n) { u = calloc(n, sizeof *u); u[0] = 1; }
void stop(void) { free(u); }
static double advance(long n, double added) {
    scripted_spend(1e-3);
    for (long i = n - 1; i > 0; i--) u[i] = (u[i] + u[i - 1]) / 2 + added;
    return u[n / 2];
}
double step(long n) { return advance(n, 1e-3); }
double too_fast(long n) { return advance(n, 2e-3); }
double unstable(long n) { scripted_spend(1e-3); return u[0] *= 1e10; }
"""


def each(value):
    return f"for (long i = 0; i < n; i++) y[i] = {value};"


class VerdictTest(OwnTest):
    clock = REAL_CLOCK | NO_GPU

    def judge(self, bodies, status=0, **keys):
        """The first is the reference."""
        self.write_each(on_host, bodies, before="#include <stdlib.h>\n")
        return self.measure(spec(*map(variant, bodies), **A_FEW_CALLS | keys), status=status)


class Rounding(VerdictTest):
    def test_a_sum_that_cancels_is_ok_for_every_seed(self):
        self.write("own.c", SUMS)
        sizes = {"from": "8Ki", "to": "256Ki"}
        for seed in (1, 2, 3):
            with self.subTest(seed):
                sums = spec(variant("exact"), variant("simd"), args=SUM_ARGS, sizes=sizes)
                self.assert_all_ok(self.measure(sums | {"seed": seed}))

    def assert_solve_is_wrong_only_in_f32(self, source, b, *others):
        self.write("own.c", source)
        args = N, shaped("a", ["n", "n"], "f64"), b, array("x", "f64", "out"), *others
        helpers = {"inputs": variant("hilbert", args=["n", "a"])}
        expected = {"forward": "ok", "backward": "ok", "in_f32": "wrong"}
        variants = (variant(name, args=["n", "a", "b", "x"]) for name in expected)
        solves = spec(*variants, args=args, helpers=helpers, sizes=6)
        self.assertEqual(self.statuses(self.measure(solves, status=1)), expected)

    def test_an_ill_conditioned_solve_is_ok_in_another_order_and_wrong_in_f32(self):
        self.assert_solve_is_wrong_only_in_f32(SOLVES, array("b", "f64"))

    def test_so_is_one_beside_an_input_of_a_coarser_type(self):
        self.assert_solve_is_wrong_only_in_f32(SOLVES, array("b", "f64"), array("other"))

    def test_so_is_one_whose_inputs_are_all_whole_numbers(self):
        """27720 is the least common multiple of the matrix's denominators."""
        whole = SOLVES.replace("a[i] = 1.0 /", "a[i] = 27720 /")
        self.assert_solve_is_wrong_only_in_f32(whole, array("b", "f64", fill=1))

    def test_a_reference_that_depends_on_its_thread_count_is_not_wrong_against_itself(self):
        self.write("own.c", SUMS)
        shared = variant("shared", threaded=True)
        a_spec = spec(shared, args=SUM_ARGS, helpers={"tolerance": 1e-9}, sizes="64Ki")
        a_spec["cpu"]["threads"] = [1, 2]
        run = self.measure(a_spec)
        self.assert_all_ok(run)
        self.assertIn("thread-dependent", set().union(*map(verdict_flags, run.rows())))


class TellingInputs(VerdictTest):
    """The variance of many values is about the same for any draw of them."""

    def test_a_dropped_element_is_wrong_and_a_narrower_type_is_named(self):
        self.write("own.c", VARIANCES)
        names = "exact", "serial", "short_of_one", "in_bf16"
        a_spec = spec(*map(variant, names), args=(N, X, SUM_ARGS[2]), sizes="128Ki")
        run = self.measure(a_spec | A_FEW_CALLS, status=1)
        self.assertEqual(self.statuses(run), dict.fromkeys(names, "ok") | {"short_of_one": "wrong"})
        self.assertIn("all but a few", run.row(variant="short_of_one")["reason"])
        self.assertEqual(verdict_flags(run.row(variant="exact")), set())
        self.assertRegex(run.stdout, r"flagged inexact: .*cpu/in_bf16")

    def test_a_reference_that_dies_of_them_is_only_asked_less(self):
        fussy = "float fussy(long n, const float *x) { if (!x[2]) abort(); return exact(n, x); }"
        self.write("own.c", VARIANCES + fussy)
        a_spec = spec(variant("fussy"), args=(N, X, SUM_ARGS[2]), sizes="128Ki")
        self.assert_all_ok(self.measure(a_spec | A_FEW_CALLS))


class Tf32(OwnTest):
    def test_a_variant_is_ok_only_if_it_is_right_with_tf32_turned_off(self):
        rounded = 'getenv("NVIDIA_TF32_OVERRIDE") ? 2 : 2.002f'
        factors = {"exact": "2", "library": rounded, "rough": "2.002f"}
        bodies = (on_device(name, each(f"({factor}) * x[i]")) for name, factor in factors.items())
        self.write("device.c", "#include <stdlib.h>\n" + "".join(bodies))
        gpu = [*map(gpu_variant, factors), gpu_variant("library", name="strict", tolerance=1e-5)]
        modes = ["resident", "pinned", "first-call", "queued"]
        run = self.measure(spec(variant(), gpu=gpu, modes=modes, rounds=2), status=1)
        found = {(row["variant"], row["status"], *verdict_flags(row)) for row in run.rows()}
        passed = {("twice", "ok"), ("exact", "ok"), ("library", "ok", "tf32")}
        self.assertEqual(found, passed | {("rough", "wrong"), ("strict", "wrong")})
        self.assertIn("tolerance: 0.002 would pass", run.rows(variant="rough")[0]["reason"])


class PlugIns(VerdictTest):
    def test_a_plug_ins_reference_is_asked_too(self):
        run = self.measure(TALLY | {"workload": str(MODULES / "steps.so"), "params": {}}, status=1)
        self.assertEqual(self.statuses(run), {"step": "ok", "stands_still": "wrong"})
        self.assertEqual({*map(frozenset, map(verdict_flags, run.rows(status="ok")))}, {STATEFUL})


class Cost(VerdictTest):
    def test_a_reference_with_long_calls_is_called_twice_for_the_questions(self):
        """Its other calls give the outputs of two input sets, and of new inputs."""
        log = self.folder / "calls"
        note = f'FILE *log = fopen("{log}", "a"); fputc(0, log); fclose(log);'
        bodies = {"slow": f"usleep(60000); {note} {LOOP}", "twice": LOOP}
        self.write_each(on_host, bodies, before="#include <stdio.h>\n#include <unistd.h>\n")
        self.measure(spec(variant("twice"), helpers={"reference": variant("slow")}) | A_FEW_CALLS)
        self.assertEqual(log.stat().st_size, 3 + 2)


class State(VerdictTest):
    def steps(self, *functions, status=0, **keys):
        self.write("own.c", STEPS)
        around = {"setup": "start", "teardown": "stop"} | ON_SCRIPTED_DEVICE
        args = N, {"name": "probe", "type": "f64", "role": "result"}
        variants = (variant(function, **around) for function in functions)
        a_spec = spec(*variants, args=args, **A_FEW_CALLS | keys)
        scripted = {"GPUEXP_DEVICE": ON_SCRIPTED_DEVICE["libs"][0]}
        return self.measure(a_spec, status=status, env=scripted)

    def test_a_time_step_is_ok_with_the_time_of_one_step(self):
        run = self.steps("step", rounds=2)
        self.assert_all_ok(run)
        self.assertEqual(verdict_flags(run.row()) - {"weak-check"}, {"stateful"})
        self.assert_near(run.row()["time_s"], 1e-3)

    def test_a_time_step_that_differs_from_the_references_is_wrong(self):
        run = self.steps("step", "too_fast", status=1)
        self.assertEqual(self.statuses(run), {"step": "ok", "too_fast": "wrong"})

    def test_a_state_that_runs_away_is_flagged(self):
        run = self.steps("unstable", repetitions=60)  # it is infinite from the 31st call
        self.assert_all_ok(run)
        self.assertIn("runaway", verdict_flags(run.row()))

    def test_a_variant_that_is_right_only_once_is_wrong_where_the_reference_has_no_state(self):
        once = f"static int calls; float factor = calls++ ? 3 : 2; {each('factor * x[i]')}"
        run = self.judge({"twice": LOOP, "once": once}, status=1)
        self.assertEqual(self.statuses(run), {"twice": "ok", "once": "wrong"})
        self.assertEqual([verdict_flags(row) for row in run.rows()], [set(), set()])
        self.assertNotIn(KEPT, run.row(variant="once")["reason"])


class StateInTheProcess(VerdictTest):
    def test_a_static_state_is_compared_from_the_start_of_a_process(self):
        step = "static float t; t += {}; " + each("x[i] + t")
        bodies = {"step": step.format(1), "same": step.format(1), "other": step.format("1 + t")}
        run = self.judge(bodies, status=1, rounds=2)
        self.assertEqual(self.statuses(run), {"step": "ok", "same": "ok", "other": "wrong"})
        self.assertEqual(verdict_flags(run.row(variant="same")), {"stateful"})
        self.assertIn("not on its second", run.row(variant="other")["reason"])

    def test_a_state_that_shows_only_after_many_calls_is_found(self):
        late = f"static int calls; float t = ++calls > 40 ? calls : 0; {each('x[i] + t')}"
        run = self.judge({"late": late}, repetitions=60)
        self.assert_all_ok(run)
        self.assertEqual(verdict_flags(run.row()), {"stateful"})


class Unchecked(VerdictTest):
    def test_a_random_variant_must_still_write_its_outputs(self):
        noisy = each("x[i] + rand()")
        run = self.judge({"noisy": noisy, "half": noisy.replace("< n", "< n / 2")}, status=1)
        self.assertEqual(self.statuses(run), {"noisy": "ok", "half": "wrong"})

    def test_a_call_that_draws_random_numbers_is_ok_and_flagged(self):
        run = self.judge({"noisy": each("x[i] + rand() / (float)RAND_MAX")})
        self.assert_all_ok(run)
        self.assertEqual(verdict_flags(run.row()), {"random"})

    def test_check_false_turns_the_comparison_off_and_the_answer_says_so(self):
        run = self.judge({"twice": LOOP, "thrice": each("3 * x[i]")}, helpers={"check": False})
        self.assert_all_ok(run)
        self.assertRegex(run.stdout, r"(?i)outputs .*not compared")
        self.assertNotIn("Outputs were compared", run.stdout)


class Reasons(VerdictTest):
    def test_a_dropped_tail_is_named_and_leaves_the_exit_status(self):
        by_eights = "for (long i = 0; i < n / 8 * 8; i++) y[i] = 2 * x[i];"
        run = self.judge({"twice": LOOP, "by_eights": by_eights}, sizes=[256, 1024], refine=True)
        self.assert_all_ok(run)
        self.assertRegex(run.stdout, r"by_eights .*is wrong at \d*[13579]\b")
        self.assertNotRegex(run.stdout, r"twice .*is wrong")

    def test_the_input_that_was_changed_is_named(self):
        add = "for (long i = 0; i < n; i++) y[i] = x[i] + weights[i];"
        parameters = "long n, const float *x, float *weights, float *y"
        spoils = f"void spoils({parameters}) {{ {add} weights[n / 2] += 1; }}"
        self.write("own.c", f"void add({parameters}) {{ {add} }}\n{spoils}\n")
        args = N, X, array("weights"), Y
        run = self.measure(spec(variant("add"), variant("spoils"), args=args), status=1)
        self.assertEqual(self.statuses(run), {"add": "ok", "spoils": "wrong"})
        reason = run.row(variant="spoils")["reason"]
        self.assertIn("it wrote to an input, or beside one: weights", reason)

    def test_a_near_miss_gives_a_tolerance_that_passes(self):
        bodies = {"twice": LOOP, "nearly": each("2.0004f * x[i]")}
        tolerance = advised_tolerance(self, self.judge(bodies, status=1).row(variant="nearly"))
        self.assertLess(tolerance, 2e-3)  # ten times the error
        self.assert_all_ok(self.judge(bodies, helpers={"tolerance": tolerance}))

    def test_an_output_that_equals_no_earlier_one_is_not_called_kept(self):
        """Each is right until it meets its second, or its third, set of inputs."""
        wrong_later = """static float met[{sets}]; static int count;
            int is_met = 0;
            for (int k = 0; k < count; k++) is_met |= met[k] == x[0];
            if (!is_met && count < {sets}) met[count++] = x[0], is_met = 1;
        """ + each("(is_met ? 2 : 3) * x[i]")
        bodies = {f"after_{sets}": wrong_later.format(sets=sets) for sets in (1, 2)}
        run = self.judge({"twice": LOOP} | bodies, status=1)
        self.assertEqual([row["status"] for row in run.rows()], ["ok", "wrong", "wrong"])
        self.assertEqual([row["reason"] for row in run.rows() if KEPT in row["reason"]], [])

    def test_a_sum_in_double_is_not_called_inexact(self):
        short = "float short_of_one(long n, const float *x) { return exact(n - 1, x); }"
        self.write("own.c", SUMS + short)
        variants = variant("exact"), variant("short_of_one")
        run = self.measure(spec(*variants, args=(N, X, SUM_ARGS[2]), sizes="4Ki"), status=1)
        self.assertEqual(self.statuses(run), {"exact": "ok", "short_of_one": "wrong"})
        self.assertNotIn(INEXACT, run.stdout + run.row(variant="short_of_one")["reason"])
