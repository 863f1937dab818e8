"""The user's variants are checked as built-in ones are, on both sides."""

from support.own import (
    LOOP,
    MODES,
    ON_SCRIPTED_DEVICE,
    TWICE,
    N,
    OwnTest,
    X,
    Y,
    array,
    gpu_variant,
    on_device,
    on_host,
    said,
    spec,
    variant,
)
from support.program import ONE_CALL, SOURCE

FAULTS = {
    "differs": (LOOP + "y[7] = y[9] = -1;", r"y\[7\] is -1\b.*\d.* 2 of 100 elements wrong"),
    "not_a_number": (LOOP + 'y[3] = __builtin_nanf("");', r"y\[3\] is -?nan"),
    "idle": ("", "100 of 100 elements wrong"),
    "changes_input": (LOOP + "*(float *)x = 5;", "wrote to an input"),
    "overruns": (LOOP + "y[n] = 0;", "past the end of y"),
}


TELLS_ITS_TEAM = """#include <gpuexp.h>
    #include <omp.h>
    static const char *shape(gx_point *point) {
        point->add_buffer(point, "x", GX_U8, GX_IN, point->size);
        point->add_buffer(point, "y", GX_U8, GX_OUT, 1);
        return NULL;
    }
    static void fill(const gx_call *call) {}
    static const char *run(gx_call *call) { return NULL; }
    static const char *check(const gx_call *got, const gx_call *want) {
        fprintf(stderr, "said %d\\n", omp_get_max_threads());
        return NULL;
    }
    static const gx_workload workload = {.shape = shape, .fill = fill, .check = check};
    static const gx_variant variants[] = {
        {.name = "idle", .run = run}, {.name = "idle", .device = GX_GPU, .run = run}, {0}};
    GX_MODULE("tells", &workload, variants, NULL);"""


class WorkloadsCheck(OwnTest):
    def test_it_has_every_core_for_a_large_input_with_a_small_output(self):
        include = f"-I{SOURCE}/runner/include"
        module = self.build_library("tells.so", TELLS_ITS_TEAM, include, "-fopenmp")
        run = self.measure({"workload": module, "sizes": "8Mi"} | ONE_CALL)
        self.assertEqual({row["device"] for row in run.rows(status="ok")}, {"cpu", "gpu"})
        self.assertEqual(set(said(run)), {str(run.manifest["cpu"]["cores"])})


class Checking(OwnTest):
    def setUp(self):
        super().setUp()
        bodies = {"twice": LOOP} | {name: body for name, (body, _) in FAULTS.items()}
        self.write("own.c", "".join(on_host(*item) for item in bodies.items()))
        self.write("device.c", "".join(on_device(*item) for item in bodies.items()))

    def test_each_fault_on_both_sides_and_in_every_mode(self):
        names = ["twice", *FAULTS]
        gpu = [gpu_variant(name) for name in names]
        run = self.measure(spec(*map(variant, names), gpu=gpu, modes=MODES), status=1)
        self.assertEqual([row["status"] for row in run.rows(variant="twice")], ["ok"] * 6)
        self.assert_near(run.row(variant="twice", mode="resident")["device_time_s"], 1e-3)
        for name, (_, reason) in FAULTS.items():
            self.assertEqual(len(run.rows(variant=name)), 6)
            for row in run.rows(variant=name):
                with self.subTest(row["case"]):
                    self.assertEqual((row["status"], row["time_s"]), ("wrong", ""))
                    self.assertRegex(row["reason"], reason)

    def test_a_faulty_reference_gets_no_time(self):
        for name in ("idle", "changes_input", "overruns"):
            for sides in (spec(variant(name)), spec(gpu=[gpu_variant(name)])):
                with self.subTest(name, cpu=sides["cpu"]):
                    self.assertEqual(self.measure(sides, status=1).row()["status"], "wrong")

    def test_a_crash_in_the_reference_is_blamed_on_it(self):
        self.write("crashes.c", on_host("crashes", "__builtin_trap();"))
        run = self.measure(spec(variant("crashes", "crashes.c"), variant()), status=1)
        self.assertIn("reference", run.row(variant="twice")["reason"])
        self.assertEqual(run.rows(status="ok"), [])

    def test_with_no_cpu_variant_the_first_on_the_gpu_is_the_reference(self):
        run = self.measure(spec(gpu=[gpu_variant("twice"), gpu_variant("differs")]), status=1)
        self.assertEqual(self.statuses(run), {"twice": "ok", "differs": "wrong"})
        self.assertIn("compared with those of gpu/twice, since there is no CPU", run.stdout)

    def test_a_gpu_reference_checks_though_only_leaves_it_out(self):
        both = spec(gpu=[gpu_variant("twice"), gpu_variant("differs")])
        run = self.measure(both, "--only", "differs", status=1)
        self.assertEqual(self.statuses(run), {"differs": "wrong"})
        profiled = self.gpuexp("spec.yaml", "--profile", "--only", "differs", status=1)
        self.assertIn("wrong: y[7]", profiled.stdout)

    def test_refinement_leaves_out_sizes_that_the_counts_refuse(self):
        spends = '#include "scripted/scripted.h"\n' + on_host(
            "slow", f"scripted_spend(n * 1e-6); {LOOP}"
        )
        cpu = variant("slow", self.write("slow.c", spends), **ON_SCRIPTED_DEVICE)
        args = [N, X | {"count": "size + size / 2"}, Y]
        sweep = spec(cpu, gpu=[gpu_variant("twice")], args=args, sizes=[10, 100_000])
        run = self.measure(sweep | {"refine": True, "rounds": 2})
        self.assert_all_ok(run)
        refined = {int(row["size"]) for row in run.rows() if "refined" in row["flags"]}
        self.assertEqual({size % 2 for size in refined}, {0})

    def test_the_reference_checks_cases_that_it_is_not_timed_at(self):
        run = self.measure(spec(variant(max_size=10), variant("differs")), status=1)
        self.assertEqual(self.statuses(run), {"twice": "skipped", "differs": "wrong"})

    def test_tolerances(self):
        """Each output is 2, and the second variant's is 2.01."""
        self.write("own.c", TWICE + on_host("off", LOOP.replace("2", "2.01f")))
        for workload, output, own, status in [
            (None, None, None, "wrong"),
            (0.003, None, None, "ok"),
            (0.002, None, None, "wrong"),
            (0.003, 0, None, "wrong"),
            (None, {"abs": 0.011}, None, "ok"),
            (None, {"rel": 0.004}, None, "wrong"),
            (None, {"abs": 0.003, "rel": 0.004}, None, "ok"),
            (None, None, 0.003, "ok"),
            (None, {"abs": 0.001}, 0.003, "ok"),
        ]:
            loose = [
                {} if given is None else {"tolerance": given} for given in (workload, output, own)
            ]
            declared = {"args": [N, X | {"fill": 1}, Y | loose[1]]} | loose[0]
            with self.subTest(loose):
                both = spec(variant(), variant("off", **loose[2]), workload=declared)
                run = self.measure(both, status=int(status == "wrong"))
                self.assertEqual(self.statuses(run), {"twice": "ok", "off": status})

    def test_inout_is_restored_and_scratch_is_not_compared(self):
        adds = "void {}(long n, float *y, float *s) {{ while (n--) y[n] += 1, s[n] = {}; }}\n"
        self.write("own.c", adds.format("a", 1) + adds.format("b", 2))
        args = [N, array("y", role="inout"), array("s", role="scratch")]
        self.assert_all_ok(self.measure(spec(variant("a"), variant("b"), args=args, repetitions=5)))

    def test_a_resident_array_stays_off_the_clock(self):
        def upload_s(resident):
            args = [N, X | {"resident": resident}, Y]
            one = spec(gpu=[gpu_variant("twice")], args=args, sizes=1_000_000, modes=["pageable"])
            return float(self.measure(one).row()["time_s"])

        self.assert_near(upload_s(False) - upload_s(True), 4e6 / 5e9, within=0.05)

    def test_large_data_is_pinned_only_for_the_pinned_mode(self):
        large = spec(gpu=[gpu_variant("twice")], sizes="8Mi", modes=MODES[:3], rounds=3)
        run = self.measure(large)
        for mode, bytes_per_s in (("pinned", 50e9), ("pageable", 5e9)):
            self.assert_near(run.row(mode=mode)["time_s"], 1e-3 + 2**26 / bytes_per_s, 0.02)

    def test_a_host_function_is_told_its_launch(self):
        self.write(
            "device.c",
            on_device("twice", LOOP)
            + """#include <stdio.h>
            void told(long n, float *x, float *y, void *stream, int block, int grid_y,
                      size_t shared, float half) {
                printf("said %d %d %d %zu %g\\n", stream != 0, block, grid_y, shared, half);
                twice(n, x, y);
            }""",
        )
        half = {"type": "f32", "value": "size / 2"}
        args = ["n", "x", "y", "stream", "block", "grid_y", "shared_bytes", half]
        launch = {"block": ["8x4", 64], "grid": {"x": 1, "y": "ceil(n / block_x)"}}
        own = gpu_variant("told", args=args, shared_bytes="4 * block", **launch)
        run = self.measure(spec(variant(), gpu=[own]))
        self.assert_all_ok(run)
        self.assertEqual(said(run), {"1 32 13 128 50", "1 64 2 256 50"})

    def test_what_it_prints_goes_to_stderr(self):
        noise = 'puts("said {\\"status\\": 1}"); fflush(stdout); fputs("\\n", stderr);'
        self.write("own.c", "#include <stdio.h>\n" + on_host("twice", noise + LOOP))
        run = self.measure(spec(variant()))
        self.assert_all_ok(run)
        self.assertEqual(said(run), {'{"status": 1}'})
        self.assertNotIn("said", run.stdout)

    def test_a_variant_races_a_built_in(self):
        count = """void {}(long n, const unsigned char *keys, unsigned long *counts, long bins) {{
            while (bins--) counts[bins] = 0;
            while (n-- > {}) counts[keys[n]]++;
        }}"""
        self.write("own.c", count.format("mine", 0) + count.format("short_of_one", 1))
        args = ["size", "keys", "counts", "bins"]
        variants = ["plain", *(variant(name, args=args) for name in ("mine", "short_of_one"))]
        race = spec(*variants, workload="histogram", params={"bins": [4, 256]})
        run = self.measure(race, status=1)
        for bins in (4, 256):
            self.assertEqual(
                self.statuses(run, param_bins=bins),
                {"plain": "ok", "mine": "ok", "short_of_one": "wrong"},
            )
        stderr = self.refused(spec(variant("mine"), workload="histogram"))
        self.assertIn("void mine(int64_t size, const uint8_t *keys, uint64_t *counts)", stderr)
