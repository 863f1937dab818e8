"""Where the time goes, and how it stands to the ceilings, by the scripted device's prices."""

import json
import os
import re
import unittest

from support import own
from support.figures import released_runs
from support.own import LOOP, OwnTest, gpu_variant, on_device, spec, variant
from support.program import MODULES, NO_GPU, SCRIPTED, TALLY, UNTRACED, ProgramTest

PARTS = ("load", "context", "allocation", "handles", "upload", "launch", "kernel", "download")
ONE_SIZE = TALLY | {"sizes": 1_000_000}
FIRST_CALL = {"modes": ["resident", "first-call"]}


def parts(row):
    return {part: float(row[f"{part}_s"]) for part in PARTS if row[f"{part}_s"]}


class NoUpload(own.OwnTest):
    def test_break_even_speaks_of_downloads(self):
        slow = own.on_host("slow", f"scripted_spend(1.3e-3); {own.LOOP}")
        self.write("device.c", own.on_device("quick", own.LOOP) + slow)
        spec = own.spec(
            own.gpu_variant("slow"),
            gpu=[own.gpu_variant("quick")],
            args=(own.N, own.X | {"resident": True}, own.Y),
            modes=["resident", "pageable"],
            sizes="1M",
            rounds=2,
        )
        # The download takes 0.8 ms, and each call gains 0.29 ms.
        self.assertIn(
            "at 1M it pays if only 1 result in 3 is downloaded", self.measure(spec).stdout
        )


class WeakAtTheCrossover(own.OwnTest):
    """A call moves 8 bytes for each item, and the CPU's ceiling allows an item in 0.8 ns."""

    def warning(self, cpu_s, gpu_s="n * 1e-11"):
        costs = f"static double cost_on_gpu(long n) {{ return {gpu_s}; }}\n"
        cpu = own.on_host("host", f"scripted_spend({cpu_s}); {LOOP}")
        gpu = on_device("device", LOOP).replace("1e-3", "cost_on_gpu(n)")
        self.write("device.c", costs + gpu + cpu)
        sizes = ["1Ki", "4Ki", "16Ki", "64Ki", "2Mi"]
        described = spec(gpu_variant("host"), gpu=[gpu_variant("device")], sizes=sizes, rounds=2)
        described["workload"]["bytes"] = "8 * size"
        answer = " ".join(self.measure(described).stdout.split())
        found = re.search(r"weak baseline: at (\w+), .*? better CPU code may (\w+)", answer)
        return found and found.groups()

    def test_code_that_is_slow_only_on_small_data(self):
        self.assertEqual(self.warning("n * (n < 100000 ? 10e-9 : 1e-9)", "30e-6"), ("4Ki", "move"))

    def test_a_slow_start_that_lets_the_gpu_always_win(self):
        self.assertEqual(self.warning("100e-6 + n * 1e-9"), ("1Ki", "move"))

    def test_the_cost_of_starting_threads_is_not_held_against_it(self):
        self.assertIsNone(self.warning("6.9e-6 + n * 2.5e-9"))

    def test_code_that_is_nearly_as_good_as_on_large_data(self):
        self.assertIsNone(self.warning("7e-6 + n * (n < 100000 ? 4e-9 : 2.5e-9)", "30e-6"))

    def test_work_that_comes_near_no_ceiling_on_either_side(self):
        self.assertIsNone(self.warning("n * 12e-9", "30e-6 + n * 1e-10"))


class Cause(ProgramTest):
    environment = SCRIPTED

    def assert_parts(self, row, within=0.01, **expected_s):
        self.assertEqual(list(parts(row)), [part for part in PARTS if part in expected_s])
        self.assert_near(row["time_s"], sum(parts(row).values()), 1e-5)
        for part, time_s in expected_s.items():
            self.assertAlmostEqual(parts(row)[part], time_s, delta=within * time_s + 1e-7)

    def test_the_parts_of_each_mode(self):
        run = self.measure(ONE_SIZE)
        self.assert_parts(run.row(mode="resident"), launch=10e-6, kernel=5e-6)
        self.assert_parts(
            run.row(mode="pageable"), upload=800e-6, launch=10e-6, kernel=5e-6, download=0
        )
        self.assertEqual(parts(run.row(device="cpu")), {})

    def test_downloads_count_what_was_moved(self):
        spec = {"workload": str(MODULES / "roles.so"), "sizes": 400_000, "rounds": 1}
        run = self.measure(spec | {"gpu": {"modes": "pageable"}, "cpu": "none"})
        self.assert_parts(
            run.row(), 0.02, upload=320e-6, launch=10e-6, kernel=10e-6, download=486e-6
        )
        self.assertEqual(run.table("rounds")[0]["download_bytes"], str(1_600_000 + 800_000 + 8))

    def test_without_a_device_time_the_kernel_takes_in_the_launch(self):
        spec = ONE_SIZE | {"gpu": {"variants": "other_stream", "modes": "resident"}}
        run = self.measure(spec, env=UNTRACED)
        self.assert_parts(run.row(device="gpu"), kernel=15e-6)

    def test_a_first_call_has_its_start_on_the_clock(self):
        run = self.measure(ONE_SIZE | {"gpu": FIRST_CALL})
        gpu, cpu = (run.row(mode="first-call", device=device) for device in ("gpu", "cpu"))
        start = {"load": 0, "context": 0.02, "allocation": 300e-6, "handles": 1}
        self.assert_parts(gpu, **start, upload=806e-6, launch=10e-6, kernel=5e-6, download=6e-6)
        self.assert_parts(cpu, load=0, context=0, allocation=0, handles=1, kernel=500e-6)
        self.assertEqual((gpu["baseline"], gpu["samples"]), (cpu["case"], "2"))
        self.assertEqual(run.row(mode="resident")["baseline"], run.row(mode="")["case"])
        # It starts 20.6 ms behind, and each later call gains 485 µs.
        self.assertEqual(gpu["break_even_calls"], "44")
        self.assertIn("handles 1.00 s, context 20.0 ms", run.stdout)
        self.assertIn("44 calls on one upload repay its start", run.stdout)

    def test_each_first_call_has_a_fresh_process(self):
        variants = {"variants": "slow_in_process", "threads": 1}
        gpu = {"variants": "slow_in_process", "modes": "first-call"}
        sizes = {"from": 1000, "to": 8000, "step": 1000}
        run = self.measure(TALLY | {"sizes": sizes, "cpu": variants, "gpu": gpu})
        for row in run.rows(device="cpu", mode="first-call"):
            self.assert_near(row["kernel_s"], 20 * 0.5e-9 * int(row["size"]))

    def test_a_first_call_uploads_what_is_otherwise_resident(self):
        spec = {"workload": str(MODULES / "roles.so"), "sizes": 400_000, "rounds": 1}
        run = self.measure(spec | {"gpu": {"modes": "first-call"}})
        self.assert_all_ok(run)
        self.assert_near(run.row(device="gpu")["upload_s"], 646e-6)

    def test_a_first_call_is_checked(self):
        faults = [
            "wrong_bin",
            "idle",
            "accumulates",
            "overruns",
            "overruns_scratch",
            "changes_input",
        ]
        sides = {"cpu": {"variants": faults}, "gpu": {"variants": faults, "modes": "first-call"}}
        run = self.measure(TALLY | {"sizes": 1000} | sides, status=1)
        self.assertEqual({row["status"] for row in run.rows(mode="first-call")}, {"wrong"})

    def test_a_context_that_fails_costs_only_the_first_calls(self):
        run = self.measure(
            ONE_SIZE | {"gpu": FIRST_CALL}, env={"SCRIPTED_FAIL": "connect"}, status=1
        )
        self.assertEqual(
            run.row(status="crashed")["case"].split("/")[-3:], ["gpu", "good", "first-call"]
        )

    def test_shares_of_the_ceilings(self):
        run = self.measure(ONE_SIZE)
        for row in run.rows():
            self.assertEqual(row["ceiling"], "read")
            self.assert_near(row["ceiling_share"], 0.8)
        self.assertNotIn("beats-hardware", run.stdout)
        self.assertNotIn("reaches only", run.stdout)

    def test_a_result_that_beats_the_hardware_is_flagged(self):
        run = self.measure(ONE_SIZE | {"params": {"item_ns": 0.25}})
        self.assertEqual({row["flags"] for row in run.rows(device="gpu")}, {"beats-hardware"})
        self.assertEqual(run.row(device="cpu")["flags"], "")  # its caches can do that
        self.assertIn("work was optimised away", run.stdout)

    def test_a_baseline_far_under_its_ceiling_is_named(self):
        run = self.measure(ONE_SIZE | {"params": {"item_ns": 20}})
        self.assertIn("at 1M, cpu/good, 1 thread reaches only 2% of the CPU's read", run.stdout)

    def test_a_low_share_says_when_the_other_ceiling_is_unknown(self):
        folder = released_runs(self) / "gemm"
        manifest = json.loads((folder / "run.json").read_text())
        manifest["ceilings"] = {k: v for k, v in manifest["ceilings"].items() if "_ops_" not in k}
        (folder / "run.json").write_text(json.dumps(manifest))
        stdout = self.gpuexp("report", "-v", folder, "--no-plots").stdout
        self.assertRegex(stdout, r"of the GPU's \w+ ceiling \(its arithmetic was not measured\)")

    @unittest.skipIf(len(os.sched_getaffinity(0)) < 2, "needs two cores")
    def test_a_serial_baseline_is_named(self):
        both = {"cpu": {"threads": [1, 2]}}
        self.assertIn("weak baseline: it is serial", self.measure(ONE_SIZE).stdout)
        self.assertNotIn("weak baseline", self.measure(ONE_SIZE | both).stdout)
        self.assertNotIn("weak baseline", self.measure(ONE_SIZE | {"gpu": "none"}).stdout)

    def test_machine_names_a_test_device(self):
        self.assertRegex(self.gpuexp("machine").stdout, r"(?s)50.0 GB/s pinned.*scripted back end")
        self.assertIn("--device", self.gpuexp("machine", "spec.yaml", status=2).stderr)


class RealMachine(ProgramTest):
    environment = NO_GPU

    def test_without_a_gpu_the_cpu_is_measured(self):
        machine = json.loads(self.gpuexp("machine", "--json").stdout)
        self.assertIsNone(machine["gpu"])
        for name, value in machine["ceilings"].items():
            self.assertEqual(value is not None, name.startswith(("cpu_", "one_thread")), name)
        self.assertIn("No GPU: ", self.gpuexp("machine").stdout)


class TensorCores(OwnTest):
    def test_compiled_code_may_use_them_through_cublas(self):
        """Both do three times what the scripted GPU's f32 ceiling allows."""
        self.write("device.c", on_device("twice", LOOP))
        calls = "int cublasCreate_v2(void); int (*used)(void) = cublasCreate_v2;\n"
        self.write("linked.c", calls + on_device("twice", LOOP))
        library = self.build_library("libproducts.so", "int cublasCreate_v2(void) { return 0; }")
        linked = gpu_variant("twice", "linked.c", name="linked")
        linked["libs"] = [*linked["libs"], f"./{library}"]
        gpu = [gpu_variant("twice"), linked]
        run = self.measure(spec(variant(), gpu=gpu, helpers={"flops": 3e10}))
        flags = [row["flags"] for row in run.rows(device="gpu")]
        self.assertEqual(flags, ["beats-hardware", "tensor-cores"])
