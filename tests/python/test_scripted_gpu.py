"""Python variants on the scripted device, through a stand-in for CuPy."""

from support.own import (
    DEFAULT_METHOD,
    LOOP,
    MODES,
    SLOT_MODES,
    array,
    gpu_variant,
    on_device,
    said,
    spec,
)
from support.program import own_flags
from support.python import ON_SCRIPTED_GPU, TWICE, PythonTest, found, py

PINNED_BYTES_PER_S = 50e9


def on_gpu(function, **keys):
    return py(function, arrays="cupy") | keys


class ScriptedGpu(PythonTest):
    def setUp(self):
        super().setUp()
        self.environment |= ON_SCRIPTED_GPU

    def source(self, text, **keys):
        super().source(text, **keys)
        with (self.folder / "own.py").open("a") as file:
            file.write(f"\nimport cupy\n{TWICE}")

    def test_a_returned_output_costs_what_a_written_one_does(self):
        self.write("device.c", on_device("in_c", LOOP))
        self.source("""
            def writes(x, y): cupy.launch(1e-3, twice, x, out=y)
            def returns(x): return cupy.launch(1e-3, twice, x)
        """)
        gpu = [gpu_variant("in_c"), on_gpu("writes"), on_gpu("returns")]
        run = self.measure(
            spec(gpu=gpu, helpers={"reference": py()}, modes=MODES, sizes="1Mi", **DEFAULT_METHOD)
        )
        self.assert_all_ok(run)
        for mode in MODES[:3]:
            in_c = run.row(variant="in_c", mode=mode)
            for row in run.rows(mode=mode):
                for column in ("time_s", "device_time_s", "download_s"):
                    self.assert_near(row[column] or 0, float(in_c[column] or 0), within=1e-4)
                self.assertEqual(own_flags(row), [])
        self.assert_near(
            run.row(variant="returns", mode="pinned")["download_s"], 2**22 / PINNED_BYTES_PER_S
        )

    def test_a_state_that_moves_slowly_is_not_taken_for_tf32(self):
        self.source("""
            def start(): return {"steps": [0]}
            def step(x, *, steps):
                steps[0] += 1
                return cupy.launch(1e-3, lambda x, gain=1 + 4e-6 * steps[0]: gain * x, x)
        """)
        run = self.measure(found(gpu=[on_gpu("step", setup="start")], **DEFAULT_METHOD))
        self.assertEqual((run.row()["status"], own_flags(run.row())), ("ok", ["stateful"]))

    def test_a_mapped_output_that_is_also_returned_is_not_downloaded(self):
        self.source("""
            def writes(x, y): cupy.launch(1e-6, twice, x, out=y)
            def both(x, y): return cupy.launch(1e-6, twice, x, out=y)
        """)
        gpu = [on_gpu("writes"), on_gpu("both")]
        run = self.measure(spec(gpu=gpu, helpers={"reference": py()}, modes=["mapped"], sizes="1M"))
        self.assert_near(
            run.row(variant="both")["time_s"], float(run.row(variant="writes")["time_s"])
        )

    def test_only_what_tensor_cores_cannot_do_beats_the_hardware(self):
        """The scripted GPU does 1e13 operations a second in f32, and half as many in f64."""
        self.source("def product(x): return cupy.launch(1e-3, twice, x)")
        for kind, per_s, keys, flags in (
            ("f64", 1e13, {}, ["tensor-cores"]),
            ("c128", 1e13, {}, ["tensor-cores"]),
            ("f64", 1e14, {}, ["tensor-cores", "beats-hardware"]),
            ("f16", 3e14, {}, ["tensor-cores"]),
            ("i8", 6e14, {}, ["tensor-cores"]),
            ("f16", 1e16, {}, ["tensor-cores", "beats-hardware"]),
            ("f32", 3e13, {}, ["beats-hardware"]),
            ("f32", 3e14, {"tolerance": 1e-2}, ["tensor-cores"]),
            ("f64", 0, {}, []),
        ):
            with self.subTest(kind=kind, per_s=per_s):
                helpers = {"reference": py()} | ({"flops": per_s * 1e-3} if per_s else {})
                args = array("x", kind), array("y", kind, "out")
                run = self.measure(
                    spec(gpu=[on_gpu("product", **keys)], args=args, helpers=helpers)
                )
                self.assertEqual(own_flags(run.row(status="ok")), flags)

    def test_each_call_of_a_burst_has_its_own_result(self):
        self.source("""
            def writes(x, y): cupy.launch(1e-3, twice, x, out=y)
            def returns(x): return cupy.launch(1e-3, twice, x)
            calls = [0]
            def lapses(x):
                calls[0] += 1
                lapse = cupy.device.scripted_queued() > 0 and calls[0] % 7 == 0
                return cupy.launch(1e-3, lambda x: (3 if lapse else 2) * x, x)
        """)
        gpu = [on_gpu(name) for name in ("writes", "returns", "lapses")]
        run = self.measure(spec(gpu=gpu, helpers={"reference": py()}, modes=SLOT_MODES), status=1)
        for mode in SLOT_MODES:
            lapse = "ok" if mode == "mapped" else "wrong"
            wanted = {"writes": "ok", "returns": "ok", "lapses": lapse}
            self.assertEqual(self.statuses(run, mode=mode), wanted, self.reasons(run, mode=mode))
        self.assert_near(run.row(variant="returns", mode="graph")["time_s"], 1e-3, 1e-3)
        self.assertEqual(run.row(variant="returns", mode="queued")["kernels"], "1")

    def test_faults_are_found_in_every_mode(self):
        self.source("""
            def off(x): return cupy.launch(1e-3, lambda x: 3 * x, x)
            def on_host(x): return 2 * x.get()
            def short(x): return cupy.launch(1e-3, lambda x: x[1:], x, shape=len(x.real) - 1)
            def spoils(x):
                y = cupy.launch(1e-3, twice, x)
                cupy.launch(1e-3, twice, x, out=x)
                return y
        """)
        outcomes = {
            "off": "wrong: result[0]",
            "on_host": "wrong: on_host gave result on the CPU",
            "short": "wrong: the shape [99]",
            "spoils": "ok",
        }
        run = self.measure(found(py(), gpu=[*map(on_gpu, outcomes)], modes=MODES), status=1)
        self.assert_outcomes(run, outcomes | {"twice": "ok"})

    def test_a_transposed_output_is_not_copied_on_the_clock(self):
        self.source(
            """
            def on_cpu(a): return 2 * a.T
            def turned(a):
                b = cupy.launch(1e-3, twice, a)
                return b.like(b.real.T)
            def gappy(a):
                b = cupy.launch(1e-3, lambda a: np.repeat(2 * a.T, 2, 1), a, shape=(3, 200))
                return b.like(b.real[:, ::2])
            """,
            make='def make(size, rng): return {"a": rng.random((size, 3))}\n',
        )
        gpu = [on_gpu("turned"), on_gpu("gappy")]
        run = self.measure(found(py("on_cpu"), gpu=gpu, modes=MODES))
        self.assert_all_ok(run)
        self.assertLess(float(run.row(variant="turned", mode="pinned")["time_s"]), 2e-3)
        self.assertGreater(float(run.row(variant="gappy", mode="pinned")["time_s"]), 1)

    def test_numbers_and_short_outputs(self):
        self.source("""
            def on_cpu(x): return x[x > 0], float(x.max())
            def chosen(x):
                count = int((x.get() > 0).sum())
                return cupy.launch(1e-3, lambda x: x[x > 0], x, shape=count), float(x.get().max())
        """)
        run = self.measure(found(py("on_cpu"), gpu=[on_gpu("chosen")], modes=MODES, sizes=1000))
        self.assert_all_ok(run)
        self.assertIn("synchronises", own_flags(run.row(mode="resident")))

    def test_a_reference_on_the_gpu(self):
        self.source("""
            def first(x): return cupy.launch(1e-3, twice, x)
            def other(x): return cupy.launch(1e-3, abs, x)
        """)
        run = self.measure(found(gpu=[on_gpu("first"), on_gpu("other")]), status=1)
        self.assert_outcomes(run, {"first": "ok", "other": "wrong: result["})

    def test_a_variant_that_moves_its_own_data(self):
        self.source("""
            def copies(x): return cupy.launch(1e-3, twice, cupy.asarray(x)).get()
            def unfinished(x):
                cupy.launch(5e-3, twice, cupy.asarray(x))
                return 2 * x
            def leaves(x): return cupy.launch(1e-3, twice, cupy.asarray(x))
        """)
        gpu = [py(name, arrays="numpy") for name in ("copies", "unfinished", "leaves")]
        described = found(
            gpu=gpu, helpers={"reference": py()}, modes=MODES, sizes="1Mi", **DEFAULT_METHOD
        )
        run = self.measure(described, status=1)
        for mode in ("pinned", "pageable"):
            self.assert_near(run.row(variant="copies", mode=mode)["time_s"], 1e-3, within=0.03)
            self.assert_near(run.row(variant="unfinished", mode=mode)["time_s"], 5e-3)
            self.assertIn("left result on the GPU", run.row(variant="leaves", mode=mode)["reason"])
        self.assertEqual(run.row(variant="copies", mode="first-call")["status"], "ok")
        self.assertIn("moves its own data", run.row(variant="copies", mode="resident")["reason"])

    def test_a_large_cache_is_given_back_between_visits(self):
        self.source("""
            def greedy(x, size):
                cupy.ndarray((size << 20,), "uint8")
                return cupy.launch(1e-3, twice, x)
        """)
        for size, freed in (10, set()), (300, {"freed"}):
            self.assertEqual(
                said(self.measure(found(py(), gpu=[on_gpu("greedy")], sizes=size))), freed
            )


class Heap(PythonTest):
    def test_a_block_that_is_left_between_visits_does_not_spare_a_call_its_new_pages(self):
        """The function acts out a heap that is pinned by a process's second visit."""
        self.environment |= ON_SCRIPTED_GPU
        self.source("""
            import cupy, mmap
            visits = []
            def count(): visits.append(1)
            def twice(x):
                cupy.spend(1e-5 if len(visits) > 1 else 1e-4)
                if len(visits) == 1:
                    mmap.mmap(-1, 1 << 18).write(bytes(1 << 18))
                return 2 * x
        """)
        a_spec = found(py(setup="count"), **DEFAULT_METHOD | {"rounds": 3})
        rounds = self.measure(a_spec).table("rounds")
        self.assertTrue(any(int(row["visits"]) > 1 for row in rounds))
        for row in rounds:
            self.assert_near(row["median_s"], 1e-4)


class KeptResults(PythonTest):
    """On either side, at sizes whose inputs rotate and at those whose inputs do not."""

    def test_they_are_wrong_or_timed_at_their_cost(self):
        self.environment |= ON_SCRIPTED_GPU
        self.source("""
            import functools, cupy
            def twice(x):
                cupy.spend(1e-3)
                return 2 * x
            def doubled(x): return cupy.launch(1e-3, lambda x: 2 * x, x)
            kept = {}
            def in_global(x):
                cupy.spend(1e-5)
                if len(x) not in kept: kept[len(x)] = twice(x)
                return kept[len(x)]
            def by_identity(x):
                cupy.spend(1e-5)
                if id(x) not in kept: kept[id(x)] = x, twice(x)
                return kept[id(x)][1]
            @functools.lru_cache(maxsize=300)
            def of_bytes(data): return twice(np.frombuffer(data, "float32"))
            def by_content(x):
                cupy.spend(1e-5)
                return of_bytes(x.tobytes())
            on_gpu = functools.cache(doubled)
        """)
        names = ["twice", "in_global", "by_identity", "by_content"]
        described = found(
            *map(py, names), gpu=[on_gpu("on_gpu")], sizes=[1000, "256Ki"], **DEFAULT_METHOD
        )
        run = self.measure(described, status=1)
        outcomes = dict.fromkeys(["in_global", "by_identity", "on_gpu"], "wrong")
        outcomes |= {"twice": "ok", "by_content": "ok"}
        self.assert_outcomes(run, outcomes)
        for row in run.rows(variant="by_content"):
            self.assert_near(row["time_s"], 1.01e-3)
