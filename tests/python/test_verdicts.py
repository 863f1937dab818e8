"""Honest Python passes, wrong Python fails, and the reason is true."""

import subprocess

from support.program import NO_GPU, PROGRAM, Run
from support.python import OnTheRealClock, found, needs_packages, py
from support.verdicts import A_FEW_CALLS, INEXACT, KEPT, advised_tolerance, verdict_flags

MEAN_SQUARES = """
    def make(size, rng): return {name: rng.random(size, "f4").astype(TYPE) for name in "pt"}
    def whole(p, t): return TYPE(np.mean((p.astype("f4") - t) ** 2))
    def half_the_data(p, t): return whole(p[:len(p) // 2], t[:len(t) // 2])
    def a_constant(p, t): return TYPE(1 / 6)
"""
# A parameter chooses the problem, so that PyTorch is imported for one run only.
IN_TORCH = """
    import torch
    from torch import nn
    def make(size): return {"x": torch.rand(8, size), "labels": torch.randint(size, (8,))}
    def build(size):
        global layer
        layer = nn.Linear(size, size)
    def answer(forward, x, labels, problem):
        if problem == "draw":
            return torch.bernoulli(x)
        if problem == "infer":
            return forward(x)
        layer.zero_grad()
        loss = nn.functional.cross_entropy(forward(x), labels)
        loss.backward()
        for weights in layer.parameters():
            weights.data -= 0.01 * weights.grad
        return loss
    def module(x, labels, problem): return answer(layer, x, labels, problem)
    def by_hand(x, labels, problem):
        return answer(lambda x: x @ layer.weight.T + layer.bias, x, labels, problem)
"""


class VerdictTest(OnTheRealClock):
    clock = NO_GPU

    def judge(self, text, *names, status=0, **keys):
        """The first is the reference, and `text` may replace `make`."""
        self.source(text)
        return self.measure(found(*map(py, names), **A_FEW_CALLS | keys), status=status)

    def judge_either_way(self, text, *names, **keys):
        """Where both `ok` and `wrong` can be right. The exit status must agree with the rows."""
        self.source(text)
        path = self.write_spec(found(*map(py, names), **A_FEW_CALLS | keys))
        process = subprocess.run(
            [PROGRAM, path, "-o", "either", "--no-plots"],
            cwd=self.folder,
            env=self.environment_with(None),
            capture_output=True,
            encoding="utf-8",
        )
        run = Run(process, self.folder / "either")
        self.assertIn(run.status, (0, 1), run.stderr)
        self.assertEqual(run.status, "wrong" in self.statuses(run).values())
        return run


class Rounding(VerdictTest):
    def test_a_reference_in_f64_is_rounded_to_the_variants_type(self):
        text = """
            def make(size, rng):
                return {"a": rng.random((32, size), "f4"), "b": rng.random((size, 32), "f4")}
            def exact(a, b): return a.astype("f8") @ b.astype("f8")
            def in_f32(a, b): return a @ b
        """
        helpers = {"reference": py("exact")}
        self.assert_all_ok(self.judge(text, "in_f32", helpers=helpers, sizes=[256, 2048]))

    def test_a_narrower_float_is_judged_at_its_precision_and_flagged(self):
        text = """
            def twice(x): return 2 * x
            def narrow(x): return (2 * x).astype("f2")
            def narrow_and_off(x): return (2.1 * x).astype("f2")
        """
        run = self.judge(text, "twice", "narrow", "narrow_and_off", status=1)
        self.assert_outcomes(run, {"twice": "ok", "narrow": "ok", "narrow_and_off": "wrong"})
        self.assertEqual(verdict_flags(run.row(variant="twice")), set())
        self.assertEqual(verdict_flags(run.row(variant="narrow")), {"lower-precision"})

    def test_a_product_that_is_summed_in_f16_is_ok_or_told_its_tolerance(self):
        text = """
            def make(size, rng):
                a, b = rng.standard_normal((2, 32 * size)).astype("f2")
                return {"a": a.reshape(32, size), "b": b.reshape(size, 32)}
            def whole(a, b): return (a.astype("f4") @ b.astype("f4")).astype("f2")
            def split(a, b): return sum(map(whole, np.split(a, 32, 1), np.split(b, 32, 0)))
        """
        run = self.judge_either_way(text, "whole", "split", sizes=2048)
        row = run.row(variant="split")
        self.assertEqual(run.row(variant="whole")["status"], "ok")
        self.assertNotIn(KEPT, run.stdout + row["reason"])
        if row["status"] != "ok":
            helpers = {"tolerance": advised_tolerance(self, row)}
            self.assert_all_ok(self.judge(text, "whole", "split", helpers=helpers, sizes=2048))

    def test_a_clustering_that_depends_on_its_thread_count_is_not_wrong_against_itself(self):
        text = """
            def make(size, rng): return {"x": rng.random((size, 8), "f4")}
            def lloyd(x, threads):
                centres = x[::threads][:4]  # as if the first thread chose from its own share
                for _ in range(3):
                    nearest = ((x[:, None] - centres) ** 2).sum(2).argmin(1)
                    centres = np.stack([x[nearest == k].mean(0) for k in range(4)])
                return centres
        """
        run = self.judge(text, "lloyd", cpu={"variants": [py("lloyd")], "threads": [1, 2]})
        self.assert_all_ok(run)
        self.assertIn("thread-dependent", set().union(*map(verdict_flags, run.rows())))


class WeakChecks(VerdictTest):
    def mean_squares(self, judge, kind, **keys):
        text = f"\n    TYPE = np.{kind}{MEAN_SQUARES}"
        return judge(text, "whole", "half_the_data", "a_constant", sizes="1Mi", **keys)

    def test_an_output_that_is_the_same_for_any_input_is_flagged(self):
        text = """
            def make(size, rng):
                return {"x": rng.standard_normal((size, size), "f4"),
                        "w": np.zeros((size, size), "f4")}
            def layer(x, w): return 1 / (1 + np.exp(-(x @ w)))
            def no_work(x, w): return np.full_like(x, 0.5)
        """
        run = self.judge(text, "layer", "no_work", sizes=64)
        self.assertEqual([verdict_flags(row) for row in run.rows()], [{"weak-check"}] * 2)

    def test_half_the_data_or_a_constant_does_not_pass_unremarked_for_a_mean_in_f16(self):
        run = self.mean_squares(self.judge_either_way, "float16")
        caught = {"whole": "ok", "half_the_data": "wrong", "a_constant": "wrong"}
        is_flagged = all("weak-check" in verdict_flags(row) for row in run.rows())
        self.assertEqual(run.row(variant="whole")["status"], "ok")
        self.assertTrue(self.statuses(run) == caught or is_flagged, run.stdout)

    def test_in_f32_they_are_wrong_and_the_reference_is_not_blamed(self):
        run = self.mean_squares(self.judge, "float32", status=1)
        self.assert_outcomes(run, {"whole": "ok", "half_the_data": "wrong", "a_constant": "wrong"})
        self.assertNotIn(INEXACT, run.stdout + "".join(self.reasons(run).values()))

    def test_a_returned_array_that_is_half_unwritten_is_wrong(self):
        text = """
            def make(size, rng): return {"a": rng.standard_normal((size, size))}
            def plain(a): return np.tril(a)
            def lower_only(a):
                out = np.empty_like(a)
                for r in range(len(a)):
                    out[r, :r + 1] = a[r, :r + 1]
                return out
        """
        # Above 32 MiB glibc always gives new pages, whose zeros are the right values.
        run = self.judge(text, "plain", "lower_only", status=1, sizes=2100, warmup=1, repetitions=1)
        self.assert_outcomes(run, {"plain": "ok", "lower_only": "wrong"})


class Torch(VerdictTest):
    @needs_packages("torch")
    def test_a_training_step_with_dropout_is_ok(self):
        self.source("""
            import torch
            model = torch.nn.Sequential(torch.nn.Dropout(0.1), torch.nn.Linear(100, 1))
            optimiser = torch.optim.SGD(model.parameters(), lr=1e-3)
            def step(x):
                optimiser.zero_grad()
                loss = (model(x) - 30).square().mean()
                loss.backward()
                optimiser.step()
                return loss
        """)
        run = self.measure(found(py("step", arrays="torch"), **A_FEW_CALLS))
        self.assertEqual((run.row()["status"], verdict_flags(run.row())), ("ok", {"random"}))

    @needs_packages("torch")
    def test_random_outputs_random_weights_and_a_training_step_are_ok(self):
        flags = {"draw": {"random"}, "infer": set(), "train": {"stateful"}}
        self.source(IN_TORCH)
        variants = (py(name, arrays="torch", setup="build") for name in ("module", "by_hand"))
        a_spec = found(*variants, sizes=64, params={"problem": list(flags)}, **A_FEW_CALLS)
        run = self.measure(a_spec)
        self.assert_all_ok(run)
        for row in run.rows():
            with self.subTest(row["case"]):
                self.assertEqual(verdict_flags(row), flags[row["param_problem"]])
        self.assertRegex(run.stdout, r"random.*only a `?check`? function")
