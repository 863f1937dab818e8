"""Which cases a spec makes, which are skipped, and what their baselines are."""

import shutil

from support.program import BUILD, MODULES, NO_GPU, ONE_CALL, SCRIPTED, SOURCE, ProgramTest

TALLY = {"workload": str(MODULES / "tally.so"), "sizes": 100_000} | ONE_CALL
RESIDENT = {"modes": "resident"}


class Cases(ProgramTest):
    environment = SCRIPTED

    def test_an_unused_axis_does_not_multiply(self):
        gpu = RESIDENT | {"variants": ["good", "twice"], "block": [64, "32x8"], "grid": [1, 2, 3]}
        run = self.measure(
            TALLY | {"cpu": {"variants": ["good", "twice"], "threads": [1, 2]}, "gpu": gpu}
        )
        self.assertEqual([len(run.rows(variant=name)) for name in ("good", "twice")], [2 + 6, 2])
        self.assertEqual(len(run.rows(block_x=32, block_y=8, block_z=1)), 3)

    def test_expressions_and_where(self):
        gpu = RESIDENT | {"block": ["auto", 128, 512], "grid": "ceil(size / block)"}
        run = self.measure(TALLY | {"gpu": gpu, "cpu": {"threads": 1}, "where": "block < 0.5Ki"})
        launches = [(row["block_x"], row["grid_x"]) for row in run.rows()]
        self.assertEqual(launches, [("", ""), ("256", "391"), ("128", "782")])

    def test_a_fractional_grid_is_refused(self):
        run = self.measure(TALLY | {"gpu": {"block": 256, "grid": "size / block"}}, status=2)
        self.assertIn("size/block is 390.625 at size 100000", run.stderr)

    def test_a_launch_that_the_gpu_cannot_make_is_skipped_with_the_figures(self):
        gpu = RESIDENT | {"block": ["64x32", "1x1x128"], "grid": 1}
        reasons = [row["reason"] for row in self.measure(TALLY | {"gpu": gpu}).rows(device="gpu")]
        self.assertEqual(
            reasons,
            ["a block of 2048 threads; the GPU allows 1024", "block_z is 128; the GPU allows 64"],
        )
        run = self.measure(TALLY | {"gpu": RESIDENT | {"grid": "2^32 + 1"}})
        self.assertIn("grid_x is 4294967297", run.row(device="gpu")["reason"])

    def test_what_does_not_fit_is_skipped_with_the_figures(self):
        spec = TALLY | {"sizes": ["1k", "1Mi", "1e15"], "gpu": RESIDENT, "cpu": {"threads": 1}}
        run = self.measure(spec, env={"SCRIPTED_FREE_BYTES": str(5 << 20)})
        self.assertEqual(
            run.row(size=2**20, device="gpu")["reason"],
            "needs 4.00 MiB of GPU memory; the limit is 4.00 MiB, 80% of the 5.00 MiB available",
        )
        self.assertIn("3.55 PiB of host memory", run.row(size=10**15, device="cpu")["reason"])
        self.assertEqual(len(run.rows(status="ok")), 3)

    def test_max_size_keeps_the_rows(self):
        cpu = {"variants": [{"name": "cpu/good", "max_size": "1k"}], "threads": 1}
        run = self.measure(TALLY | {"sizes": [1000, 1001], "cpu": cpu, "gpu": RESIDENT})
        self.assertEqual(run.row(size=1001, device="cpu")["reason"], "above its max_size of 1k")
        self.assertEqual(run.row(size=1001, device="gpu")["speedup"], "")

    def speedups(self, baseline, **more):
        cpu = {"variants": ["twice", "good"], "threads": [1, 4]}
        run = self.measure(TALLY | {"cpu": cpu, "gpu": "none", "baseline": baseline} | more)
        return [round(float(row["speedup"]), 3) for row in run.rows() if row["speedup"]]

    def test_baselines(self):
        self.assertEqual(self.speedups("auto"), [1, 2, 8])
        late_serial = {"sizes": [1000, 2000], "where": "threads > 1 || size > 1000"}
        self.assertEqual(self.speedups("auto", cpu={"threads": [1, 4]}, **late_serial), [1, 4])
        self.assertEqual(self.speedups("best"), [0.125, 0.25, 1])
        self.assertEqual(self.speedups("cpu/good"), [0.125, 0.25, 1])
        self.assertEqual(
            self.speedups({"item_ns": 30}, params={"item_ns": [10, 30]}), [3] * 3 + [1] * 3
        )

    def test_a_gpu_baseline_is_taken_in_the_same_mode_at_its_best_block(self):
        gpu = {"variants": ["good", "twice"], "block": [64, 128]}
        run = self.measure(TALLY | {"cpu": "none", "gpu": gpu})
        for row in run.rows(variant="twice"):
            self.assertTrue(row["baseline"].endswith(f"gpu/good/block=128/{row['mode']}"))

    def test_the_scripted_device_is_named_wherever_its_figures_go(self):
        run = self.measure(TALLY | {"gpu": "none"}, plots=True)
        self.assertEqual(run.manifest["backend"], "scripted")
        for text in (
            run.rows()[0]["machine"],
            run.stdout,
            (run.folder / "speedup.svg").read_text(),
        ):
            self.assertIn("scripted back end", text)


class WithoutGpu(ProgramTest):
    environment = NO_GPU
    spec = SOURCE / "experiments" / "histogram.yaml"
    small = ("--set", "sizes=[1k, 4k]", "--set", "rounds=2")

    def check_cpu_side_runs(self, run):
        self.assertEqual({row["status"] for row in run.rows(device="cpu")}, {"ok"})
        self.assertEqual(len(run.rows(device="gpu", status="skipped")), 2 * 2 * 2 * 3)
        (reason,) = {row["reason"] for row in run.rows(device="gpu")}
        self.assertEqual((run.stdout.count(reason), run.stderr.count(reason)), (1, 1))
        self.assertIn("cpu/tuned, 1 thread", (run.folder / "speedup.svg").read_text())
        return reason

    def test_the_cpu_side_is_measured_and_plotted(self):
        self.check_cpu_side_runs(self.measure(self.spec, *self.small, plots=True))

    def test_a_build_without_cuda_takes_the_gpu_variants_as_named(self):
        (self.folder / "bare" / "kernels").mkdir(parents=True)
        for name in ("gpuexp", "gpuexp-worker", "kernels/histogram.so"):
            shutil.copy(BUILD / name, self.folder / "bare" / name)
        run = self.measure(self.spec, *self.small, plots=True, program=self.folder / "bare/gpuexp")
        self.assertIn("built without CUDA", self.check_cpu_side_runs(run))
        self.assertEqual({row["variant"] for row in run.rows(device="gpu")}, {"cub", "tuned"})

    def test_a_required_gpu(self):
        run = self.measure(self.spec, "--require-gpu", status=4)
        self.assertIn("a GPU is required", run.stderr)
        self.assertFalse(run.folder.exists())

    def test_nothing_at_all_could_be_measured(self):
        run = self.measure(self.spec, *self.small, "--set", "cpu=none", status=4)
        self.assertEqual({row["status"] for row in run.rows()}, {"skipped"})
