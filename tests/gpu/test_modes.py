"""queued, graph, overlapped and mapped, on a real GPU."""

from support.own import DEFAULT_METHOD, SLOT_MODES, TWICE, spec, variant
from support.program import SOURCE, GpuTest
from support.python import GpuPythonTest, found, needs_packages, py

CAUSES = str(SOURCE / "tests/gpu/own/causes.cu")


def served(run, name):
    """The modes that measured it at every size. The others must have skipped it."""
    rows = run.rows(device="gpu", variant=name)
    for row in rows:
        print(row["case"], row["status"], row["time_s"], row["device_time_s"], row["reason"])
    assert {row["status"] for row in rows} <= {"ok", "skipped"}
    return [m for m in SLOT_MODES if all(r["status"] == "ok" for r in rows if r["mode"] == m)]


class Compiled(GpuTest):
    def built_in(self, workload, sizes, *names):
        gpu = {"variants": names, "modes": SLOT_MODES}
        keys = {"sizes": sizes, "cpu": "none", "gpu": gpu, "rounds": 1, "refine": False}
        run = self.measure({"workload": workload} | keys)
        for name in names:
            self.assertEqual(served(run, name), SLOT_MODES, name)

    def test_histogram(self):
        self.built_in("histogram", [1000, "1Mi"], "cub", "tuned")

    def test_select_reduce_scan_and_sort(self):
        for workload in ("select", "reduce", "scan", "sort"):
            with self.subTest(workload):
                self.built_in(workload, [1000, "1Mi"], "cub")

    def test_lcg_random_and_gemm(self):
        self.built_in("lcg", "1Mi", "loop")
        self.built_in("random", 1000, "tuned")
        self.built_in("gemm", 64, "cublas")

    def test_an_inout_array(self):
        settings = ["sizes=[1000,1Mi]", "rounds=1", "refine=false", f"gpu.modes={SLOT_MODES}"]
        path = SOURCE / "experiments/saxpy/saxpy.yaml"
        self.assert_all_ok(self.measure(path, *(f"--set={text}" for text in settings)))

    def test_what_a_mode_cannot_serve_is_skipped(self):
        expected = {
            "in_slices": SLOT_MODES,
            "on_default_stream": ["queued", "overlapped", "mapped"],
            "exits_at_an_error": ["queued", "overlapped", "mapped"],
            "waits_for_each": ["mapped"],
        }
        (self.folder / "own.c").write_text(TWICE)
        gpu = [variant(name, CAUSES, args=["n", "x", "y", "stream"]) for name in expected]
        run = self.measure(
            spec(variant(), gpu=gpu, modes=SLOT_MODES, sizes=["4Ki", "1Mi"], **DEFAULT_METHOD)
        )
        self.assertEqual({name: served(run, name) for name in expected}, expected)
        queued, graph = (run.row(variant="in_slices", size=4096, mode=m) for m in SLOT_MODES[:2])
        self.assertLess(float(graph["time_s"]), float(queued["time_s"]))


class Interpreted(GpuPythonTest):
    def check(self, arrays, modes):
        self.source(
            "def steps(x): return 2 * (x + 1) - 2\ndef strided(x): return (2 * x.repeat(2))[::2]"
        )
        names = ["steps"] + ["strided"] * (arrays == "cupy")
        gpu = [py(name, arrays=arrays) for name in names]
        keys = {"gpu": gpu, "modes": SLOT_MODES, "sizes": [1000, "1Mi"]} | DEFAULT_METHOD
        run = self.measure(found(py("steps"), **keys | {"rounds": 1}))
        for name in names:
            self.assertEqual(served(run, name), modes)

    @needs_packages("torch")
    def test_torch(self):
        self.check("torch", SLOT_MODES)

    @needs_packages("cupy")
    def test_cupy(self):
        self.check("cupy", SLOT_MODES)

    @needs_packages("jax")
    def test_jax(self):
        self.check("jax", ["queued", "mapped"])
