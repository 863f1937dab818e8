"""How a Python function is given its arguments, and how its outputs are found."""

from support.own import N, X, Y, array, said, scalar, shaped, spec, variant
from support.program import ONE_CALL, own_flags
from support.python import OnTheRealClock, found, py


class WithArgs(OnTheRealClock):
    def test_outputs_are_written_or_returned_beside_c(self):
        self.source("""
            def writes(y, x): np.multiply(x, 2, out=y)
            def returns(x): return 2 * x
            def both(x, *, y, unused=3): return np.multiply(x, 2, out=y)
            def by_name(x): return {"y": 2 * x}
            def listed(x, n): return [2 * float(x[i]) for i in range(n)]
            def anything(*arrays): return 2 * arrays[0]
            def keywords(**given): return 2 * given["x"][: given["n"]]
            def strided(x): return np.repeat(2 * x, 2)[::2]
            class Holder:
                twice = staticmethod(returns)
            def off_by_one(x): return 2 * x + 1
        """)
        right = "writes returns both by_name listed anything keywords strided Holder.twice".split()
        outcomes = dict.fromkeys(["twice", *right], "ok") | {"off_by_one": "wrong: y[0]"}
        others = [py(name) for name in outcomes if name != "twice"]
        self.assert_outcomes(self.measure(spec(variant(), *others), status=1), outcomes)

    def test_a_python_reference_checks_c(self):
        self.source("def thrice(x): return 3 * x\ndef twice(x): return 2 * x")
        self.assert_all_ok(self.measure(spec(variant(), helpers={"reference": py()})))
        run = self.measure(spec(variant(), helpers={"reference": py("thrice")}), status=1)
        self.assertEqual(run.row()["status"], "wrong")

    def test_arrays_are_views_with_their_shapes_and_types(self):
        self.source("""
            def look(a, y, scale, count, label, on, size):
                print("said", a.dtype, a.shape, a.flags.owndata, a.ctypes.data % 256)
                print("said", repr((scale, count, label, on, size)))
                y[:] = a.sum()
        """)
        args = [
            shaped("a", ["size", 3], "c64"),
            array("y", "c64", "out"),
            scalar("scale", "f64", 2),
        ]
        args.append(scalar("count", "u64", "18446744073709551615"))
        params = {"label": "wide", "on": "false"}
        run = self.measure(spec(py("look"), args=args, params=params, sizes=5))
        values = "(2.0, 18446744073709551615, 'wide', False, 5)"
        self.assertEqual(said(run), {"complex64 (5, 3) False 0", values})

    def test_every_type(self):
        self.source("def same(x): return x.copy()")
        for kind in "i8 u8 i16 u16 i32 u32 i64 u64 f16 f32 f64 c64 c128 bool".split():
            with self.subTest(kind):
                args = [array("x", kind), array("y", kind, "out")]
                self.assert_all_ok(self.measure(spec(py("same"), args=args, sizes="256Ki")))

    def test_widen(self):
        self.source("def twice(x):\n    assert x.dtype == 'float32'\n    return 2 * x")
        args = [array("x", "bf16"), array("y", "bf16", "out")]
        self.assert_all_ok(self.measure(spec(py(widen=True), args=args)))

    def test_an_inout_array_is_changed_or_returned(self):
        self.source("""
            def in_place(x, y): y += x
            def functional(x, y): return x + y
            def forgets(x, y): x + y
        """)
        outcomes = {"in_place": "ok", "functional": "ok", "forgets": "wrong: y["}
        described = spec(*map(py, outcomes), args=[X, array("y", role="inout")])
        self.assert_outcomes(self.measure(described, status=1), outcomes)

    def test_a_result_and_a_length(self):
        self.source("""
            def counted(x, y):
                kept = x[x > 0.5]
                y[: len(kept)] = kept
                return len(kept)
            def short(x): return x[x > 0.5]
            def paired(x): return x[x > 0.5], int((x > 0.5).sum())
            def loose(x): return x[x > 0.4]
            def real(x, y): return 1.5
        """)
        args = [X, Y | {"length": "kept"}, {"name": "kept", "type": "i32", "role": "result"}]
        outcomes = dict.fromkeys(["counted", "short", "paired"], "ok")
        outcomes |= {"loose": "wrong: kept", "real": "wrong: gave float64 for kept, which is int32"}
        self.assert_outcomes(self.measure(spec(*map(py, outcomes), args=args), status=1), outcomes)

    def test_setup_and_teardown(self):
        self.source("""
            def prepare(x):
                global kept
                kept = x.astype("float64")
            def twice(): return (2 * kept).astype("float32")
            def finish(size): print("said", size)
        """)
        run = self.measure(spec(variant(name="c"), py(setup="prepare", teardown="finish")))
        self.assert_all_ok(run)
        self.assertEqual(said(run), {"100"})

    def test_a_built_in_workload(self):
        self.source("def total(*arrays): return arrays[0].sum(dtype='int32')")
        described = {"workload": "reduce", "sizes": 1000, "gpu": "none"} | ONE_CALL
        self.assert_all_ok(self.measure(described | {"cpu": {"variants": [py("total")]}}))

    def test_a_knob_multiplies_only_the_functions_that_take_it(self):
        self.source("def twice(x): return 2 * x\ndef tiled(x, tile): return 2 * x")
        run = self.measure(spec(py(), py("tiled"), params={"tile": [1, 2, 4]}, tune="tile"))
        self.assert_all_ok(run)
        self.assertEqual([len(run.rows(variant=name)) for name in ("twice", "tiled")], [1, 3])

    def test_inputs_and_check_in_python_serve_c(self):
        self.source("""
            def rising(n, x, rng):
                x.sort()
            def counting(n): return {"x": np.arange(n)}
            def judge(x, y):
                print("said", bool((np.diff(x) >= 0).all()), x[-1] == len(x) - 1)
                return np.array_equal(y, 2 * x)
        """)
        for inputs, seen in ("rising", "True False"), ("counting", "True True"):
            helpers = {"inputs": py(inputs), "check": py("judge")}
            run = self.measure(spec(variant(), args=[N, X, Y], helpers=helpers))
            self.assert_all_ok(run)
            self.assertEqual(said(run), {seen})


class WithNoArgs(OnTheRealClock):
    def test_inputs_take_parameters_and_give_scalars(self):
        make = """def make(size, width, rng):
            return {"a": rng.random((size, width)), "k": np.int32(2), "how": ("sum", None)}\n"""
        self.source(
            """
            def first(a, k, how):
                print("said", a.shape, k, how)
                return a.sum(axis=1) * k, a.argmax()
            def second(a, k): return np.einsum("ij->i", a) * k, int(a.argmax())
            """,
            make,
        )
        run = self.measure(found(py("first"), py("second"), params={"width": [2, 3]}, sizes=7))
        self.assert_all_ok(run)
        self.assertEqual(said(run), {f"(7, {width}) 2 ('sum', None)" for width in (2, 3)})

    def test_a_python_float_is_judged_as_its_inputs_are(self):
        self.source("""
            def dot(x): return float(x @ x)
            def backwards(x): return np.square(x[::-1]).sum()
        """)
        self.assert_all_ok(self.measure(found(py("dot"), py("backwards"), sizes=10_000)))

    def test_outputs_whose_length_depends_on_the_data(self):
        self.source("""
            def mask(x): return x[x > 0]
            def take(x): return x[np.nonzero(x > 0)]
            def short(x): return x[x > 0][:-1]
        """)
        run = self.measure(found(py("mask"), py("take"), py("short"), sizes=[50, "1Mi"]), status=1)
        self.assert_outcomes(run, {"mask": "ok", "take": "ok", "short": "wrong: len(result)"})

    def test_inputs_whose_shape_depends_on_the_seed(self):
        make = 'def make(size, rng): return {"x": np.unique(rng.integers(0, size, size))}\n'
        self.source("def twice(x): return 2 * x\ndef added(x): return x + x", make)
        self.assert_all_ok(self.measure(found(py(), py("added"), sizes=1000)))

    def test_the_global_generators_are_seeded(self):
        make = """def make(size):
            import random
            return {"x": np.random.rand(size) + random.random()}\n"""
        self.source("def twice(x): return 2 * x\ndef added(x): return x + x", make)
        self.assert_all_ok(self.measure(found(py(), py("added"), rounds=2)))

    def test_a_dictionary_names_the_outputs(self):
        self.source("""
            def ends(x): return {"x": x.max(), "low": x.min()}
            def turned(x): return {"low": x.min(), "x": x.max()}
            def half(x): return {"low": x.min()}
        """)
        run = self.measure(found(py("ends"), py("turned"), py("half")), status=1)
        self.assert_outcomes(run, {"ends": "ok", "turned": "ok", "half": "wrong: not return x_out"})

    def test_the_workloads_tolerance(self):
        self.source("def twice(x): return 2 * x\ndef nearly(x): return 2.001 * x")
        self.measure(found(py(), py("nearly")), status=1)
        self.assert_all_ok(self.measure(found(py(), py("nearly"), helpers={"tolerance": 0.01})))
        self.assert_all_ok(self.measure(found(py(), py("nearly", tolerance=0.01))))

    def test_what_a_check_may_say(self):
        checks = {
            "return np.allclose(result, 2 * x)": "judge returned False",
            "return np.isclose(result, 2 * x)": "judge returned False",
            "return None if np.allclose(result, 2 * x) else 'too far'": "too far",
            "assert np.allclose(result, 2 * x), 'far off'": "far off",
            "np.testing.assert_allclose(result, 2 * x)": "Not equal to tolerance",
        }
        for body, reason in checks.items():
            self.source(
                f"def twice(x): return 2 * x\ndef same(x): return +x\ndef judge(x, result): {body}"
            )
            run = self.measure(found(py(), py("same"), helpers={"check": py("judge")}), status=1)
            self.assert_outcomes(run, {"twice": "ok", "same": f"wrong: {reason}"})

    def test_a_view_is_flagged_and_checked_in_its_own_order(self):
        make = 'def make(size, rng): return {"a": rng.random((size, 3))}\n'
        self.source("def copied(a): return a.T.copy()\ndef viewed(a): return a.T", make)
        run = self.measure(found(py("copied"), py("viewed")))
        self.assert_all_ok(run)
        self.assertEqual(["returns-view" in own_flags(row) for row in run.rows()], [False, True])

    def test_a_size_that_cannot_fit_is_never_made(self):
        run = self.measure(found(py(), sizes=[10, 100, "2^45"]))
        self.assertRegex(run.row(size=2**45)["reason"], "smaller sizes predict .* GiB")
