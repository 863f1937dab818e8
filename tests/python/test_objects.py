"""Inputs and results that are more than flat arrays, and changes in place."""

from support.own import MODES, said
from support.package import PackageTest
from support.program import COARSE_CLOCK, own_flags
from support.python import ON_SCRIPTED_GPU, OnTheRealClock, PythonTest, found, needs_packages, py

MANY_CALLS = {"warmup": 2, "repetitions": 3}


def flags_of(run):
    """Without those that a busy host can raise."""
    timed = {"uneven", "unsettled", "rising", "short-warmup", "remembers"}
    return {
        row["variant"]: [flag for flag in own_flags(row) if flag not in timed] for row in run.rows()
    }


class Inputs(OnTheRealClock):
    def test_a_function_gets_what_was_made(self):
        make = """import dataclasses, datetime
@dataclasses.dataclass(frozen=True)
class Layer:
    w: object
    name: str
def make(size, rng):
    x, shared = rng.random((size, 4)), [1.5]
    return {"f": np.asfortranarray(x), "x": x, "back": x[::-2, 1], "k": np.float32(2),
            "masked": np.ma.masked_less(rng.random(size), 0.3), "a": shared, "b": shared,
            "nest": {"layers": [Layer(rng.random(3, "float32"), "one")], "none": None},
            "many": [rng.random(n) for n in range(100)], "words": np.array(["ab", "c"]),
            "days": np.arange(3).astype("M8[D]"), "today": datetime.date(2020, 1, 2)}\n"""
        self.source(
            """
            def look(f, x, back, k, masked, a, b, nest, many, words, days, today):
                assert f.flags.f_contiguous and (f == x).all() and type(k) is np.float32
                assert back.strides == (-64, ) and np.shares_memory(back, x) and back[0] == x[-1, 1]
                assert masked.mask.any() and masked.min() >= 0.3 and a is b
                assert nest["layers"][0].w.dtype == "float32" and type(nest["layers"][0]) is Layer
                assert [each.shape for each in many] == [(n,) for n in range(100)]
                assert list(words) == ["ab", "c"] and str(days[2]) == "1970-01-03"
                assert today.day == 2
                return x.sum(axis=0)
            """,
            make,
        )
        self.assert_all_ok(self.measure(found(py("look"), **MANY_CALLS)))

    def test_a_tuple_a_size_by_another_name_and_no_inputs(self):
        self.source(
            """
            def dot(a, b): return a @ b
            def other(p, q, unused=0): return (p * q).sum()
            def any_count(*both): return np.dot(*both)
            def too_few(a): return a.sum()
            def count(n): return np.arange(n)
            def sized(size=3): return np.arange(size)
            """,
            "def make(n): return np.random.rand(n), np.random.rand(n)\n",
        )
        outcomes = dict.fromkeys(["dot", "other", "any_count"], "ok")
        outcomes["too_few"] = "crashed: too_few takes 1 of the 2 inputs"
        self.assert_outcomes(self.measure(found(*map(py, outcomes)), status=1), outcomes)
        run = self.measure(found(py("sized"), py("count")) | {"workload": {}})
        self.assert_all_ok(run)
        self.assertEqual(flags_of(run), {"sized": ["replaced-default"], "count": []})

    def test_a_setup_returns_parameters(self):
        self.source("""
            def twice(x): return 2 * x
            def build(): return {"factor": np.float32(2)}
            def scaled(x, factor): return factor * x
        """)
        self.assert_all_ok(self.measure(found(py(), py("scaled", setup="build"))))


class Results(OnTheRealClock):
    def test_leaves_are_compared_and_named(self):
        self.source("""
            def right(x): return {"a": [x + 1, {"b": x[:3] * 2}], "t": ["u", "v"], "n": None}
            def number(x): return right(x) | {"a": [x + 1, {"b": x[:3] * 3}]}
            def text(x): return right(x) | {"t": ["u", "w"]}
            def lazy(x): return right(x) | {"t": iter("uv")}
            class Foreign:
                def __init__(self, x): self.x = x
                def __dlpack__(self, **keys): return self.x.__dlpack__(**keys)
                def __dlpack_device__(self): return 1, 0
            def foreign(x): return right(x) | {"a": [Foreign(x + 1), {"b": x[:3] * 2}]}
        """)
        outcomes = {"right": "ok", "foreign": "ok", "number": "wrong: a[1].b[0] is"}
        outcomes |= {"text": "wrong: t[1] is 'w'", "lazy": "wrong: may not have done its work"}
        self.assert_outcomes(self.measure(found(*map(py, outcomes)), status=1), outcomes)

    def test_many_leaves_share_a_buffer(self):
        self.source("""
            def rows(x): return [np.full((2, 2), each) for each in x]
            def again(x): return tuple(rows(x))
            def off(x):
                result = rows(x)
                result[70][1, 0] += 1
                return result
        """)
        outcomes = {"rows": "ok", "again": "ok", "off": "wrong: result[70][1, 0] is"}
        self.assert_outcomes(self.measure(found(*map(py, outcomes)), status=1), outcomes)

    def test_keys_that_depend_on_the_data(self):
        self.source("""
            import collections
            def counts(x): return collections.Counter(int(9 * each) for each in x)
            def backwards(x): return dict(counts(x[::-1]))
            def shifted(x): return {key + 100: n for key, n in counts(x).items()}
        """)
        outcomes = {"counts": "ok", "backwards": "ok", "shifted": "wrong"}
        run = self.measure(found(*map(py, outcomes), sizes=[9, 1000]), status=1)
        self.assert_outcomes(run, outcomes)

    def test_an_estimator_asks_for_a_check_which_gets_it(self):
        self.source("""
            class Mean:
                def __init__(self, value): self.value = value
            def fit(x): return Mean(x.mean())
            def off(x): return Mean(x.max())
            def judge(x, result): return bool(np.isclose(result.value, x.mean()))
        """)
        self.assertEqual(flags_of(self.measure(found(py("fit")))), {"fit": ["needs-check"]})
        run = self.measure(found(py("fit"), py("off"), helpers={"check": py("judge")}), status=1)
        self.assert_outcomes(run, {"fit": "ok", "off": "wrong: judge returned False"})
        self.assertEqual(flags_of(run)["fit"], [])

    @needs_packages("pandas", "scipy")
    def test_tables_in_any_order_and_sparse_matrices(self):
        make = """import pandas, scipy.sparse
def make(size, rng):
    table = pandas.DataFrame({"k": rng.choice(["a", "b", "c"], size), "v": rng.random(size)})
    return {"table": table, "m": scipy.sparse.random(9, 9, 0.3, "csr", random_state=rng)}\n"""
        self.source(
            """
            def sums(table): return table.groupby("k")["v"].sum()
            def backwards(table): return sums(table)[::-1].reset_index()
            def values(table): return sums(table).to_numpy()
            def mixed(table): return sums(table).set_axis(pandas.Index(list("bac"), name="k"))
            def square(m): return m @ m
            def by_columns(m): return (m.T @ m.T).T.tocoo()
            def turned(m): return (m @ m).T * 2
            """,
            make,
        )
        outcomes = {"sums": "ok", "backwards": "ok", "mixed": "wrong: v["}
        run = self.measure(found(*map(py, outcomes), helpers={"order": "any"}), status=1)
        self.assert_outcomes(run, outcomes)
        outcomes = {"sums": "ok", "values": "ok", "backwards": "wrong: k[0] is 'c'"}
        self.assert_outcomes(self.measure(found(*map(py, outcomes)), status=1), outcomes)
        outcomes = {"square": "ok", "by_columns": "ok", "turned": "wrong: result."}
        self.assert_outcomes(self.measure(found(*map(py, outcomes)), status=1), outcomes)


class InPlace(OnTheRealClock):
    SORTS = """
        def is_fresh(x): assert list(x) != sorted(x)
        def in_place(x):
            is_fresh(x)
            x.sort()
        def returns_it(x): return in_place(x) or x
        def copies(x): return np.sort(x) if hasattr(x, "shape") else sorted(x)
        def forgets(x): is_fresh(x)
    """

    def test_what_the_reference_changes_is_restored_and_compared(self):
        outcomes = dict.fromkeys(["in_place", "returns_it", "copies"], "ok")
        outcomes["forgets"] = "wrong: x[0] is"
        for made in "rng.random(size)", "rng.random(size).tolist()", "rng.random(size)[::2]":
            self.source(self.SORTS, f"def make(size, rng): return {{'x': {made}}}\n")
            run = self.measure(found(*map(py, outcomes), **MANY_CALLS), status=1)
            self.assert_outcomes(run, outcomes)
            self.assertEqual(flags_of(run)["in_place"], [])

    def test_values_that_are_written_again_as_they_were(self):
        self.source("def same(x): x *= 1\ndef other(x): x += 1")
        run = self.measure(found(py("same"), py("other")), status=1)
        self.assert_outcomes(run, {"same": "ok", "other": "wrong: x[0] is"})

    def test_what_only_a_variant_changes_is_restored_and_flagged(self):
        for made in "rng.random(size)", "rng.random(size).tolist()":
            self.source(self.SORTS, f"def make(size, rng): return {{'x': {made}}}\n")
            run = self.measure(found(py("copies"), py("returns_it"), rounds=2, **MANY_CALLS))
            self.assertEqual(flags_of(run), {"copies": [], "returns_it": ["changes-input"]})


class OnTheScriptedGpu(PythonTest):
    clock = COARSE_CLOCK

    def setUp(self):
        super().setUp()
        self.environment |= ON_SCRIPTED_GPU

    def test_a_nest_moves_by_itself_and_resident_inputs_stay(self):
        make = """import cupy
def make(size, rng):
    return {"w": [np.asfortranarray(rng.random((size, 2))), {"b": rng.random(size)}],
            "x": rng.random(size)}\n"""
        self.source(
            """
            def work(a, b, x): return a[:, 1] * x + b
            def on_cpu(w, x): return {"y": [work(w[0], w[1]["b"], x)]}
            def on_gpu(w, x):
                assert w[0].flags.f_contiguous
                return {"y": [cupy.launch(1e-3, work, w[0], w[1]["b"], x, shape=x.shape)]}
            """,
            make,
        )
        keys = {"gpu": [py("on_gpu", arrays="cupy")], "modes": [*MODES, "queued"]}
        run = self.measure(found(py("on_cpu"), helpers={"resident": "w"}, **keys))
        self.assertIn("more than plain arrays", run.row(mode="queued")["reason"])
        self.assertEqual([row["status"] for row in run.rows()].count("ok"), 6)
        (pinned,) = (row for row in run.table("rounds") if row["case"].endswith("pinned"))
        self.assertEqual((pinned["upload_bytes"], pinned["download_bytes"]), ("800", "800"))

    def test_a_large_nest_pays_for_a_copy_of_each_array(self):
        make = "import cupy\ndef make(size, rng): return list(rng.random((200, size)))\n"
        self.source("def last(nest): return cupy.launch(1e-6, np.copy, nest[-1])", make)
        a_spec = found(gpu=[py("last", arrays="cupy")], modes=["pinned"])
        run = self.measure(a_spec, env={"SCRIPTED_EACH_UPLOAD": "4e-6"})
        self.assert_all_ok(run)
        self.assert_near(run.row()["upload_s"], 200 * 4e-6, within=0.05)

    def test_changes_in_place(self):
        self.source("""
            import cupy
            def on_cpu(x): x *= 2
            def in_place(x): cupy.launch(1e-3, lambda x: 2 * x, x, out=x)
            def returns(x): return cupy.launch(1e-3, lambda x: 2 * x, x)
            def uploaded(x): in_place(x)
            def forgets(x): returns(x)
        """)
        outcomes = dict.fromkeys(["in_place", "returns", "forgets"], "ok") | {
            "forgets": "wrong: x["
        }
        gpu = [py(name, arrays="cupy") for name in outcomes]
        gpu.append(py("uploaded", upload="cupy.asarray"))
        run = self.measure(found(py("on_cpu"), gpu=gpu, modes=MODES[:3], **MANY_CALLS), status=1)
        self.assert_outcomes(run, outcomes | {"on_cpu": "ok", "uploaded": "ok"})

    def test_upload_and_download_are_on_the_clock_only_with_transfers(self):
        make = """import cupy
class Box:
    def __init__(self, x): self.x = x
def make(size, rng): return {"box": Box(rng.random(size))}\n"""
        self.source(
            """
            def on_cpu(box): return 2 * box.x
            def up(box): return cupy.spend(2e-3) or Box(cupy.asarray(box.x))
            def down(box): return (box.x.get(), cupy.spend(4e-3))[0]
            def on_gpu(box): return Box(cupy.launch(1e-3, lambda x: 2 * x, box.x))
            """,
            make,
        )
        gpu = [py("on_gpu", upload="up", download="down"), py("on_gpu", name="bare", arrays="cupy")]
        run = self.measure(found(py("on_cpu"), gpu=gpu, modes=["resident", "pageable"]), status=1)
        outcomes = {"on_cpu": "ok", "on_gpu": "ok", "bare": "crashed: box cannot reach the GPU"}
        self.assert_outcomes(run, outcomes)
        for mode, time_s in ("resident", 1e-3), ("pageable", 7e-3):
            self.assert_near(run.row(variant="on_gpu", mode=mode)["time_s"], time_s, within=0.05)


class FromAScript(PackageTest):
    def test_what_a_function_sees_is_what_the_script_had(self):
        self.write(
            "mine.py",
            "STEPS, MISSING = 1, object()\nclass Options: scale = 1\ndef inner(x): return x\n"
            "def scaled(x, y=MISSING): return STEPS * Options.scale * inner(x) * (y is MISSING)\n",
        )
        process = self.script("""
            import dataclasses, functools, mine
            mine.STEPS, mine.Options.scale, mine.inner = 4, 2, lambda x: x / 4
            @dataclasses.dataclass
            class Model:
                k: float = 0
                def fit(self): self.k = 2
                def predict(self, x): return self.k * x
            model = Model()
            holder, whole = [model], np.asfortranarray(np.ones((4, 3)))
            part = whole[::-2, 1]
            def shared(x):
                assert holder[0] is model and np.shares_memory(part, whole)
                return x * (2 if part.strides == (-16,) else 3)
            def window(x, size=3): return size * x
            cpu = {"twice": twice, "module": mine.scaled, "shared": shared}
            cpu["methods"] = gpuexp.variant(model.predict, setup=model.fit)
            cpu |= {"partial": functools.partial(window, size=2), "plain": window}
            factor = 3
            def prepare():
                global factor
                factor = 2
            cpu["lambda"] = gpuexp.variant(lambda x: factor * x, setup=prepare)
            run = gpuexp.run(cpu=cpu, output="there", verbose=True, **ONCE | {"quiet": False})
            assert [row["variant"] for row in run.failures] == ["plain"], run.failures
            print(run)
        """)
        self.assertIn("size replaced the default of its parameter", process.stdout)
        self.assertIn("report in there", process.stdout)
        self.assertRegex(
            process.stdout, r"size +cpu/twice .* cpu/lambda\n +100 +[\d.]+ .s .* wrong .*s\n$"
        )

    def test_inputs_of_the_scripts_own_class(self):
        process = self.script("""
            import dataclasses
            @dataclasses.dataclass
            class Batch:
                x: object
            def batch(n): return Batch(np.random.rand(n))
            def doubled(b):
                print("said", isinstance(b, Batch))
                return Batch(2 * b.x)
            statuses(gpuexp.run(cpu=doubled, **ONCE | {"inputs": batch, "quiet": False}))
        """)
        self.assertIn('{"doubled": "ok"}', process.stdout)
        self.assertEqual(said(process), {"True"})
