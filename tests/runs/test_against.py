"""--against: an earlier run's kept code, measured beside today's."""

import json
import os
import shutil
import subprocess

from support.gate import SPEND, GateTest, taking, verdicts, write_tally
from support.own import (
    LOOP,
    ON_SCRIPTED_DEVICE,
    REAL_CLOCK,
    N,
    Y,
    array,
    on_host,
    spec,
    variant,
)
from support.program import SOURCE, TALLY, read_table

PLUG_IN = TALLY | {
    "workload": "./tally.so",
    "sizes": [16_000, 64_000],
    "params": {"item_ns": 1000},
    "gpu": {"modes": "resident"},
    "advice": False,
}


class PlugIn(GateTest):
    def setUp(self):
        super().setUp()
        write_tally(self.folder)
        self.old = self.measure(PLUG_IN, "--tag", "base")

    def test_same_slower_and_faster(self):
        same = self.against(PLUG_IN, self.old)
        self.assertRegex(same.stdout, r"against the code of .*\(base\): no regression\n4 same")
        write_tally(self.folder, 1.1)
        slow = self.against(PLUG_IN, self.old, status=3)
        self.assertEqual(verdicts(slow.folder), ["slower"] * 2)
        self.assertEqual(verdicts(slow.folder, "cpu"), ["same"] * 2)
        self.assert_ratio(slow, 714 / 650)
        write_tally(self.folder)
        self.assertEqual(verdicts(self.against(PLUG_IN, slow).folder), ["faster"] * 2)

    def test_the_threshold(self):
        write_tally(self.folder, 1.02)
        self.against(PLUG_IN, self.old)
        self.against(PLUG_IN, self.old, "--threshold", "1", status=3)

    def test_another_host_neither_fails_the_same_code_nor_hides_slower_code(self):
        slow_host = {"SCRIPTED_SLOWDOWN": "2", "SCRIPTED_NAME": "Other"}
        self.assertIn("4 same", self.against(PLUG_IN, self.old, env=slow_host).stdout)
        write_tally(self.folder, 1.5)
        self.against(PLUG_IN, self.old, env={"SCRIPTED_SLOWDOWN": "0.5"}, status=3)

    def test_a_swinging_load(self):
        load = {"SCRIPTED_LOAD": str(self.folder / "clock"), "TALLY_QUICK_SETUP": "1"}
        for _ in range(3):
            self.against(PLUG_IN, self.old, env=load)
        write_tally(self.folder, 1.15)
        self.against(PLUG_IN, self.old, env=load, status=3)

    def test_the_two_take_turns_at_each_point(self):
        run = self.against(PLUG_IN, self.old)
        sides = [run.table(name) for name in ("against/rounds", "against/former/rounds")]
        keys = [[(row["case"], row["sweep_batch"]) for row in side] for side in sides]
        self.assertEqual((keys[0], len(keys[0])), (keys[1], 4 * 6))
        starts = sorted((row["started"], row["case"]) for side in sides for row in side)
        self.assertEqual([case for _, case in starts[::2]], [case for _, case in starts[1::2]])

    def test_cases_that_come_and_go(self):
        more = self.against(PLUG_IN | {"sizes": [16_000, 64_000, 128_000]}, self.old)
        self.assertEqual(verdicts(more.folder), ["same", "same", "new"])
        self.against(PLUG_IN | {"sizes": 16_000}, self.old, status=3)
        self.against(PLUG_IN, self.old, "--only", "size=16000")

    def test_runs_that_share_no_case_do_not_pass(self):
        run = self.against(PLUG_IN | {"sizes": 32_000}, self.old, status=2)
        self.assertIn("no case has a time in both runs", run.stderr)

    def test_a_plug_in_that_has_been_moved(self):
        (self.folder / "tally.so").rename(self.folder / "moved.so")
        self.against(PLUG_IN | {"workload": "./moved.so"}, self.old)

    def test_code_that_is_gone_or_has_changed(self):
        write_tally(self.old.folder / "code/workload", 2)
        self.assert_refused("code/workload/tally.so has changed", PLUG_IN, self.old)
        shutil.rmtree(self.old.folder / "code")
        self.assert_refused("code/workload/tally.so is gone", PLUG_IN, self.old)

    def test_what_it_cannot_be_given(self):
        self.assert_refused("takes no --compare", PLUG_IN, self.old, "--compare")
        self.assert_refused("it is of tally", {"workload": "reduce", "sizes": 9}, self.old)
        itself = ["--resume", self.old.folder, "--against", self.old.folder, "--no-plots"]
        self.assertIn("names the run itself", self.gpuexp(*itself, status=2).stderr)
        nowhere = ["spec.yaml", "--against", "nowhere", "--no-plots"]
        self.assertIn("nowhere", self.gpuexp(*nowhere, status=2).stderr)

    def test_latest_is_the_run_before_and_equal_modules_are_one_file(self):
        self.gpuexp("spec.yaml", "--no-plots")
        latest = self.folder / "results/spec/latest"
        first = latest.resolve()
        self.gpuexp("spec.yaml", "--no-plots", "--against", latest)
        module = "code/workload/tally.so"
        self.assertNotEqual(latest.resolve(), first)
        self.assertTrue((latest / module).samefile(first / module))
        write_tally(self.folder, 2)
        self.gpuexp("spec.yaml", "--no-plots", "--against", latest, status=3)
        self.assertFalse((latest / module).samefile(first / module))

    def test_a_run_that_was_stopped_is_judged_when_it_is_resumed(self):
        write_tally(self.folder, 2)
        run = self.against(PLUG_IN, self.old, "--budget", "1us", status=5)
        self.assertIn(f"--against {self.old.folder}", run.stderr)
        self.gpuexp("--resume", run.folder, "--against", self.old.folder, "--no-plots", status=3)

    def test_json(self):
        write_tally(self.folder, 2)
        answer = json.loads(self.against(PLUG_IN, self.old, "--json", status=3).stdout)
        self.assertEqual(
            [answer["comparison"][key] for key in ("verdict", "regressed")], ["regressed", 2]
        )


class OwnCode(GateTest):
    def test_a_source_that_is_edited_in_place(self):
        a_spec = spec(variant() | ON_SCRIPTED_DEVICE)
        self.write("own.c", taking(1e-3))
        old = self.measure(a_spec)
        self.against(a_spec, old)
        self.write("own.c", taking(2e-3))
        self.assert_ratio(self.against(a_spec, old, status=3), 2)

    def test_a_library_that_is_built_again_in_place(self):
        by_name = {"function": "twice", "library": "libown.so"}
        for options in ([], ["-Wl,-soname,libown.so"]):
            with self.subTest(options):
                self.library("libown.so", taking(1e-3), *options)
                old = self.measure(spec(by_name))
                self.library("libown.so", taking(2e-3), *options)
                self.assert_ratio(self.against(spec(by_name), old, status=3), 2)
        self.assertEqual(os.listdir(self.temporary), [])

    def test_a_library_that_is_named_by_a_link_and_is_then_gone(self):
        for version, seconds in ((1, 1e-3), (2, 2e-3)):
            name = f"libown.so.{version}"
            self.library(f"v{version}/{name}", taking(seconds), f"-Wl,-soname,{name}")
            (self.folder / f"v{version}/libown.so").symlink_to(name)
        old, new = (spec({"function": "twice", "library": f"v{i}/libown.so"}) for i in (1, 2))
        old = self.measure(old)
        shutil.rmtree(self.folder / "v1")
        self.assert_ratio(self.against(new, old, status=3), 2)

    def test_a_library_that_the_library_loads(self):
        outer = "void inner(void);\n" + on_host("twice", f"{LOOP} inner();")
        a_spec = spec({"function": "twice", "library": "libown.so"})
        for tags in ("enable", "disable"):
            with self.subTest(tags):
                self.library("libinner.so", SPEND + "void inner(void) { scripted_spend(1e-3); }")
                path = f"-Wl,--{tags}-new-dtags,-rpath,{self.folder}"
                self.library("libown.so", outer, "-L.", "-linner", path)
                old = self.measure(a_spec)
                self.library("libinner.so", SPEND + "void inner(void) { scripted_spend(3e-3); }")
                self.assert_ratio(self.against(a_spec, old, status=3), 3)

    def test_libraries_of_one_name_cannot_be_kept_so_they_must_not_change(self):
        sides = [{"name": name, "function": "twice", "library": f"{name}/lib.so"} for name in "ab"]
        for name in "ab":
            self.library(f"{name}/lib.so", taking(1e-3))
        old = self.measure(spec(*sides))
        self.against(spec(*sides), old)
        self.library("b/lib.so", taking(2e-3))
        self.assert_refused("b/lib.so has changed", spec(*sides), old)

    def test_data_that_has_changed(self):
        a_spec = spec(variant(), args=(N, array("x", file="x.bin"), Y))
        self.write("x.bin", b"\0\0\x80?" * 100)
        old = self.measure(a_spec, env=REAL_CLOCK)
        self.write("x.bin", b"\0\0\0@" * 100)
        self.environment |= REAL_CLOCK
        self.assert_refused("the data of x has changed", a_spec, old)

    def test_old_code_that_no_longer_runs(self):
        needy = "#include <stdlib.h>\n" + on_host("twice", f'if (getenv("STOP")) abort(); {LOOP}')
        self.write("own.c", needy)
        self.environment |= REAL_CLOCK
        old = self.measure(spec(variant()))
        self.write("own.c", on_host("twice", LOOP))
        run = self.against(spec(variant()), old, env={"STOP": "1"}, status=2)
        self.assertIn("the earlier code no longer runs here", run.stderr)

    def sleeping(self, milliseconds, *options, status=0):
        sleeps = on_host("twice", f"{LOOP} usleep({1000 * milliseconds});")
        self.write("own.c", "#include <unistd.h>\n" + sleeps)
        command = [self.write_spec(spec(variant())), "--no-plots", *options]
        return self.gpuexp(*command, env=REAL_CLOCK, status=status)

    def test_a_slowdown_that_spends_the_budget_is_still_judged(self):
        self.sleeping(10, "--set", "rounds=3", "--set", "repetitions=5")
        for gate, key, note in (
            (["--compare"], "rounds=100", "×"),
            (["--against", "results/spec/latest"], "repetitions=1000", "before the budget ran out"),
        ):
            process = self.sleeping(200, *gate, "--set", key, "--budget", "10s", status=3)
            self.assertRegex(process.stdout, f"(?s)1 case regressed.*{note}")
        self.sleeping(10, "--compare", "--set", "repetitions=10000", "--budget", "3s", status=5)


class BuiltIn(GateTest):
    def test_the_kept_module_is_the_one_that_runs(self):
        a_spec = {"workload": "reduce", "sizes": 1000, "gpu": "none", "rounds": 1}
        a_spec["cpu"] = {"variants": "plain", "threads": 1}
        self.environment |= REAL_CLOCK
        old = self.measure(a_spec)
        run = self.against(a_spec, old, "--threshold", "100000%", env={"LD_DEBUG": "files"})
        self.assertIn(f"{old.folder}/code/workload/reduce.so", run.stderr)
        self.assertEqual(len(read_table(run.folder / "against/former/rounds.csv")), 6)

    def test_a_run_of_format_2_kept_no_module(self):
        folder = shutil.copytree(SOURCE / "tests/data/format-2/first-call", self.folder / "old")
        command = [SOURCE / "experiments/first-call.yaml", "--set", "sizes=8", "--no-plots"]
        process = self.gpuexp(*command, "--against", folder, env=REAL_CLOCK, status=2)
        self.assertIn("gemm.so has changed", process.stderr)


class Recipe(GateTest):
    def test_a_pull_request_against_its_base_branch(self):
        """The commands are those in the docs."""
        text = (SOURCE / "docs/regressions.md").read_text()
        commands = text.partition("```sh\ngit worktree")[2].partition("```")[0]
        self.write("sweep.yaml", json.dumps(spec(variant() | ON_SCRIPTED_DEVICE)))
        self.write("own.c", taking(1e-3))
        commit = "git init -q; git add .; git -c user.name=a -c user.email=a@b commit -qm a"
        subprocess.run(commit, shell=True, cwd=self.folder, check=True)
        self.write("own.c", taking(2e-3))
        env = {"PATH": f"{os.environ['GPUEXP_BUILD']}:{os.environ['PATH']}", "BASE": "HEAD"}
        self.gpuexp("-ec", "git worktree" + commands, program="sh", env=env, status=3)
