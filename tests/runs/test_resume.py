"""Nothing is lost: kills, a full disk, budgets, and what --resume refuses."""

import collections
import json
import os
import random
import shutil
import signal
import struct
import subprocess
import time

from support import own
from support.program import (
    MODULES,
    PROGRAM,
    SCRIPTED,
    ProgramTest,
    Run,
    is_running,
    read_table,
    wait_until,
)

KILLS = int(os.environ.get("KILLS", "8"))
SPEC = {
    "workload": str(MODULES / "tally.so"),
    "sizes": {"from": 100, "to": "100k", "count": 8},
    "params": {"item_ns": [1, 10]},
    "cpu": {"threads": 1},
    "gpu": {"modes": ["resident", "pinned"]},
    "rounds": 3,
    "repetitions": 3,
    "warmup": 1,
}
HANGING = SPEC | {
    "cpu": {"variants": ["good", "hangs"], "threads": [1, 2]},
    "gpu": "none",
    "where": "size > 200 || threads == 2",
}
OPTIONS = ("--no-plots", "--quiet")


def whole_lines(path):
    return path.read_text().split("\n")[:-1] if path.exists() else []


class Resume(ProgramTest):
    environment = SCRIPTED

    def assert_whole(self, folder, expected):
        """Every case has each round once, and the spec's own sizes have the usual times."""
        run = Run(subprocess.CompletedProcess([], 0), folder)
        self.assertEqual(run.manifest["state"], "finished")
        rounds = collections.defaultdict(list)
        for row in run.table("rounds"):
            rounds[row["case"]].append(row["round"])
        self.assertEqual(rounds, {row["case"]: ["1", "2", "3"] for row in run.table("cases")})
        for now, was in zip(
            [row for row in run.rows() if not row["flags"]],
            [row for row in expected.rows() if not row["flags"]],
            strict=True,
        ):
            self.assertEqual(now["case"], was["case"])
            self.assert_near(now["time_s"], float(was["time_s"]), 1e-3)
        if (folder / "samples.csv").exists():
            samples = [(row["case"], row["round"], row["sample"]) for row in run.table("samples")]
            self.assertEqual((len(samples), len(set(samples))), (9 * len(rounds),) * 2)

    def test_kills_at_random_moments_lose_and_repeat_nothing(self):
        began = time.monotonic()
        expected = self.measure(SPEC)
        duration = time.monotonic() - began
        self.assertIn("refined", {row["flags"] for row in expected.rows()})
        states = collections.Counter()
        for seed in range(KILLS):
            with self.subTest(seed):
                chance = random.Random(seed)
                folder = self.folder / f"killed{seed}"
                command = ["spec.yaml", "--resume", folder, "--samples", *OPTIONS]
                with self.start(*command) as process:
                    time.sleep(duration * chance.random())
                    workers = subprocess.run(
                        ["pgrep", "-P", str(process.pid)], capture_output=True, check=False
                    )
                    process.send_signal(
                        chance.choice(
                            [signal.SIGKILL, signal.SIGKILL, signal.SIGTERM, signal.SIGINT]
                        )
                    )
                wait_until(
                    lambda workers=workers: (
                        not any(map(is_running, map(int, workers.stdout.split())))
                    )
                )
                before = whole_lines(folder / "rounds.csv")
                state = "not begun"
                if (folder / "run.json").exists():
                    state = json.loads((folder / "run.json").read_text())["state"]
                    self.gpuexp("report", folder, "--no-plots")
                    command = command[1:]
                states[state] += 1
                self.gpuexp(*command)
                self.assertEqual(whole_lines(folder / "rounds.csv")[: len(before)], before)
                self.assert_whole(folder, expected)
        print(f"\n{KILLS} kills left runs {dict(states)}")

    def stopped_run(self, name="full"):
        """A limit on the size of files stands in for a full disk, and cuts a row in half."""
        folder = self.folder / name
        self.measure(
            SPEC, "--only", "cpu", "--set", "rounds=1"
        )  # the module is then only linked to
        self.write_spec(SPEC)
        process = self.gpuexp(
            "spec.yaml", "-o", folder, *OPTIONS, prefix=["prlimit", "--fsize=20000"], status=4
        )
        self.assertRegex(process.stderr, r"(?s)gpuexp --resume .*cannot write .*rounds.csv")
        return folder

    def test_a_full_disk(self):
        expected = self.measure(SPEC)
        folder = self.stopped_run()
        before = whole_lines(folder / "rounds.csv")
        self.assertEqual((folder / "rounds.csv").stat().st_size, 20000)
        self.assertIn("did not finish", self.gpuexp("report", "-v", folder, "--no-plots").stdout)
        self.gpuexp("--resume", folder, *OPTIONS)
        self.assertEqual(whole_lines(folder / "rounds.csv")[: len(before)], before)
        self.assert_whole(folder, expected)

    def test_tables_cut_at_seeded_bytes(self):
        spec = SPEC | {"sizes": [100, 1000], "refine": False}
        expected = self.measure(spec, "--samples")
        for seed in range(KILLS):
            with self.subTest(seed):
                folder = shutil.copytree(expected.folder, self.folder / f"cut{seed}")
                (folder / "run.json").write_text(
                    json.dumps(expected.manifest | {"state": "running"})
                )
                rounds = (folder / "rounds.csv").read_bytes()
                end = random.Random(seed).randrange(rounds.index(b"\n") + 1, len(rounds))
                (folder / "rounds.csv").write_bytes(rounds[:end])
                self.gpuexp("--resume", folder, *OPTIONS)
                self.assert_whole(folder, expected)

    def test_a_finished_run_is_only_reported(self):
        run = self.measure(SPEC)
        before = (run.folder / "rounds.csv").read_text()
        self.assertEqual(self.gpuexp("--resume", run.folder, "-v", *OPTIONS).stdout, run.stdout)
        self.assertEqual((run.folder / "rounds.csv").read_text(), before)
        self.gpuexp("--resume", run.folder, *OPTIONS, env={"SCRIPTED_DRIVER": "999"})
        other = [self.write_spec(SPEC | {"seed": 2}), "--resume", run.folder, *OPTIONS]
        refusal = self.gpuexp(*other, env={"SCRIPTED_NAME": "Other"}, status=2)
        self.assertIn("seed was 1", refusal.stderr)

    def test_rounds_that_lost_their_run_json_are_not_cleared_away(self):
        folder = self.stopped_run()
        for path in folder.iterdir():
            if path.name not in ("spec.yaml", "cases.csv", "rounds.csv") and path.name[0] != ".":
                shutil.rmtree(path) if path.is_dir() else path.unlink()
        refusal = self.gpuexp("spec.yaml", "--resume", folder, *OPTIONS, status=2)
        self.assertIn("has measurements but no run.json", refusal.stderr)
        self.assertEqual((folder / "rounds.csv").stat().st_size, 20000)

    def test_the_summary_names_the_specs_that_a_signal_kept_from_their_turn(self):
        names = self.write_spec(HANGING, "a.yaml"), self.write_spec(SPEC, "b.yaml")
        with subprocess.Popen(
            [PROGRAM, *names, *OPTIONS],
            cwd=self.folder,
            env=self.environment_with(None),
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            text=True,
        ) as process:
            wait_until((self.folder / "hanging").exists)
            process.terminate()
            self.assertRegex(process.communicate()[0], r"stopped by a signal; .*\n  b  not begun")
        self.assertEqual(process.returncode, 128 + signal.SIGTERM)

    def test_a_change_is_refused_by_name(self):
        folder = self.stopped_run()
        before = (folder / "rounds.csv").read_text()

        def refusal(*arguments, env=None):
            return self.gpuexp(*arguments, "--resume", folder, *OPTIONS, env=env, status=2).stderr

        self.assertIn("the spec's rounds was 3, and is now 4", refusal("--set", "rounds=4"))
        self.assertIn(
            "the spec's seed was 1, and is now 2", refusal(self.write_spec(SPEC | {"seed": 2}))
        )
        self.assertRegex(
            refusal(env={"SCRIPTED_NAME": "Other"}), r"hardware was Scripted .* is now Other"
        )
        self.assertIn(
            "the driver was none, and is now 999", refusal(env={"SCRIPTED_DRIVER": "999"})
        )
        self.assertIn("GPUEXP_SIMD is new", refusal(env={"GPUEXP_SIMD": "avx2"}))
        self.assertIn("it began without --samples", refusal("--samples"))
        self.assertIn("the tag was none, and is now v2", refusal("--tag", "v2"))
        kept = folder / "spec.yaml"
        kept.write_text(kept.read_text().replace("cache: warm", "cache: cold"))
        self.assertIn("the spec's cache was warm, and is now cold", refusal())
        self.assertEqual((folder / "rounds.csv").read_text(), before)

    def test_changed_code_is_refused(self):
        plugin = shutil.copy(MODULES / "tally.so", self.folder)
        spec = self.write_spec(SPEC | {"workload": plugin})
        found = {"LD_LIBRARY_PATH": str(MODULES)}
        self.gpuexp(spec, "-o", "run", "--budget", "1us", *OPTIONS, env=found, status=5)
        with open(plugin, "ab") as file:
            file.write(b"\0")
        self.assertIn(
            "tally.so has changed",
            self.gpuexp("--resume", "run", *OPTIONS, env=found, status=2).stderr,
        )

    def test_own_code_resumes_from_the_runs_copy(self):
        self.gpuexp("new", "mine")
        small = ("--set", "gpu=none", "--set", "sizes=[100, 1000]", "--set", "rounds=2")
        real = {"GPUEXP_DEVICE": None}
        self.gpuexp(
            "mine.yaml", "-o", "run", "--budget", "1us", *small, *OPTIONS, env=real, status=5
        )
        (self.folder / "mine.c").write_text("not C")
        self.assertIn(
            "mine.c has changed",
            self.gpuexp(
                "mine.yaml", *small, "--resume", "run", *OPTIONS, env=real, status=2
            ).stderr,
        )
        edited = shutil.copytree(self.folder / "run", self.folder / "edited")
        with open(edited / "code/sources/mine.c", "a") as file:
            file.write("\n")
        self.assertIn(
            "code/sources/mine.c has changed",
            self.gpuexp("--resume", edited, *OPTIONS, env=real, status=2).stderr,
        )
        self.gpuexp("--resume", "run", *OPTIONS, env=real | {"CC": "false"})
        self.assertEqual(
            {row["status"] for row in read_table(self.folder / "run/results.csv")}, {"ok"}
        )

    def test_a_folder_of_other_files_is_left_alone(self):
        (self.folder / "code").mkdir()
        spec = self.write_spec(SPEC)
        self.assertIn(
            "never overwrites", self.gpuexp(spec, "--resume", ".", *OPTIONS, status=2).stderr
        )
        self.assertEqual({path.name for path in self.folder.iterdir()}, {"code", "spec.yaml"})
        self.assertIn(
            "no run began there", self.gpuexp("--resume", "code", *OPTIONS, status=2).stderr
        )

    def test_a_budget_stops_a_call_that_would_never_end(self):
        run = self.measure(HANGING | {"timeout": "1h"}, "--budget", "4s", status=5)
        self.assertIn(f"gpuexp --resume {run.folder}", run.stderr)
        self.assertEqual({row["status"] for row in run.rows()} - {"ok"}, {"pending"})
        self.assertEqual(run.manifest["state"], "interrupted")
        self.assertIn(
            "--budget is a time", self.gpuexp("spec.yaml", "--budget", "30", status=2).stderr
        )

    def test_specs_that_the_budget_never_reached_can_be_resumed(self):
        expected = self.measure(SPEC)
        names = [self.write_spec(SPEC, name) for name in ("a.yaml", "b.yaml")]
        stdout = self.gpuexp(*names, "--budget", "1us", *OPTIONS, status=5).stdout
        self.assertRegex(
            stdout, r"Summary\n  a  0 ok, stopped by the budget; results/a/.*\n  b  0 ok"
        )
        (folder,) = (self.folder / "results/b").iterdir()
        self.gpuexp("--resume", folder, *OPTIONS)
        self.assert_whole(self.folder / "results/b/latest", expected)

    def test_a_failing_case_does_not_stop_the_next_spec(self):
        failing = self.write_spec(SPEC | {"sizes": 100, "cpu": {"variants": "crashes"}}, "a.yaml")
        stdout = self.gpuexp(
            failing, self.write_spec(SPEC | {"sizes": 100}, "b.yaml"), *OPTIONS, status=1
        ).stdout
        self.assertRegex(
            stdout, r"Summary\n  a  4 ok, 2 failed; results/a/.*\n  b  6 ok; results/b/"
        )

    def test_two_processes_cannot_write_one_folder(self):
        with self.start(self.write_spec(HANGING), "-o", "run", *OPTIONS) as process:
            wait_until((self.folder / "hanging").exists)
            self.assertIn(
                "another gpuexp is writing",
                self.gpuexp("--resume", "run", *OPTIONS, status=4).stderr,
            )
            process.kill()

    def test_runs_that_share_cores_or_a_gpu_take_turns(self):
        cores = [str(core) for core in sorted(os.sched_getaffinity(0))]
        if len(cores) < 2:
            self.skipTest("needs two cores")
        turns = {"GPUEXP_LOCK": str(self.folder / "lock"), "SCRIPTED_UUID": "first"}
        holder = self.write_spec(HANGING | {"gpu": {}}, "holder.yaml")
        spec = self.write_spec(SPEC | {"sizes": 100})
        on = [["taskset", "-c", core] for core in cores]
        with self.start(holder, *OPTIONS, env=turns, prefix=on[0]) as process:
            wait_until((self.folder / "hanging").exists)
            other_gpu = turns | {"SCRIPTED_UUID": "second"}
            self.assertNotIn(
                "waiting", self.gpuexp(spec, *OPTIONS, env=other_gpu, prefix=on[1]).stderr
            )
            for env, prefix in ((turns, on[1]), (other_gpu, on[0])):
                stderr = self.gpuexp(
                    spec, "--budget", "2s", *OPTIONS, env=env, prefix=prefix, status=4
                ).stderr
                self.assertIn("another run had the machine", stderr)
            with self.start(spec, *OPTIONS, env=turns, stderr=subprocess.PIPE) as waiting:
                self.assertIn(b"waiting for another run", waiting.stderr.readline())
                process.kill()
                waiting.communicate()
            self.assertEqual(waiting.returncode, 0)


class OwnCode(own.OwnTest):
    def setUp(self):
        super().setUp()
        self.write("device.c", own.on_device("first", own.LOOP) + own.on_device("second", own.LOOP))
        for name, count in (("a", 3), ("b", 5)):
            self.write(f"data/{name}.bin", struct.pack(f"<{count}f", *range(count)))
        self.spec = own.spec(
            gpu=[own.gpu_variant("first"), own.gpu_variant("second")],
            args=[own.N, own.array("x", file="data/{set}.bin"), own.Y],
            sizes="len(x)",
            params={"set": ["a", "b"]},
            name="mine",
        )

    def test_a_moved_folder_resumes_from_another_directory(self):
        run = self.measure(self.spec, "--budget", "1us", "--only", "second", status=5)
        elsewhere = self.folder / "else where"
        elsewhere.mkdir()
        run.folder = run.folder.rename(elsewhere / "moved")
        data = (self.folder / "data/b.bin").read_bytes()
        self.write("data/b.bin", data[::-1])
        refusal = self.gpuexp("--resume", "moved", *OPTIONS, cwd=elsewhere, status=2)
        self.assertIn("the data of x for set = b has changed", refusal.stderr)
        self.write("data/b.bin", data)
        self.gpuexp("--resume", "moved", *OPTIONS, cwd=elsewhere)
        self.assertEqual([row["status"] for row in run.rows()], ["ok", "ok"])

    def test_a_partial_merge_is_finished_and_then_compared(self):
        self.gpuexp(self.write_spec(self.spec), *OPTIONS)
        slow = {"SCRIPTED_SLOWDOWN": "3", "SCRIPTED_DRIVER": "600"}
        shard = self.measure(self.spec, "--shard", "1/2", env=slow)
        self.gpuexp("merge", shard.folder, "--no-plots", "--compare", status=4)
        merged = max((self.folder / "results/mine").glob("2*"))
        verdict = self.gpuexp("--resume", merged, "--compare", *OPTIONS, env=slow, status=3)
        self.assertEqual(verdict.stdout.count("measured twice"), 4)
