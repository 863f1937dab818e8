"""Variants that are whole programs."""

import re
import shutil
from typing import Any

from support.own import npy
from support.program import NO_GPU, ProgramTest, is_running, own_flags
from support.whole import CONTEXT_S, PRETEND, PretendTest, needs_tracer

Spec = dict[str, Any]
SANITIZER_LATE = {"ASAN_OPTIONS": "verify_asan_link_order=0"}  # main is built without it
SUM = {"output": {"match": r"sum = (\S+)"}}


def pretend(name: str, steps: str, **keys: Any) -> Spec:
    return {"name": name, "command": [PRETEND, *steps.split()], **keys}


def shell(name: str, script: str, *words: str, **keys: Any) -> Spec:
    return {"name": name, "command": ["sh", "-c", script, "sh", *words], **keys}


def spec(*cpu: Spec, gpu: list[Spec] | None = None, **keys: Any) -> Spec:
    sides = {"cpu": {"variants": cpu, "threads": 1}, "gpu": {"variants": gpu} if gpu else "none"}
    few = {"sizes": 10, "rounds": 1, "repetitions": 1, "refine": False}
    return {"workload": {}} | few | sides | keys


class OnThePretendGpu(PretendTest):
    def test_the_crossover_has_the_start_up_in_it(self) -> None:
        cpu = pretend("loop", "host=1e-7*{size}")
        gpu = [pretend("kernel", "malloc=8 kernel=2e-8*{size} wait")]
        sizes = {"from": "64Ki", "to": "16Mi"}
        given = spec(cpu, gpu=gpu, sizes=sizes, rounds="auto", repetitions="auto", refine=True)
        run = self.measure(given, plots=True)
        self.assert_all_ok(run)
        self.assertEqual({row["mode"] for row in run.rows()}, {"program"})
        (crossing,) = (row for row in run.table("crossovers") if row["variant"] == "best")
        self.assert_near(crossing["size"], CONTEXT_S / 8e-8, within=0.03)
        self.assertIn("Nothing was checked", run.stdout)
        self.assertEqual(self.gpuexp("report", "-v", run.folder).stdout, run.stdout)

    @needs_tracer
    def test_the_answer_has_the_share_of_the_start_up_and_the_mistakes(self) -> None:
        gpu = [pretend("each", "repeat={size} kernel=2e-6 download=4 end")]
        run = self.measure(spec(pretend("loop", "host=1e-3"), gpu=gpu, sizes=[100, 10000]))
        row = run.row(device="gpu", size=10000)
        self.assertEqual(
            (row["kernels"], row["copies"], row["cause"]), ("10000",) * 2 + ("start-up",)
        )
        self.assert_near(row["context_s"], CONTEXT_S)
        self.assertIn("10.0k copies of under 1 KiB", "\n".join(run.stdout.splitlines()[:5]))
        self.assertRegex(run.stdout, r"CUDA's start-up and exit are in its time: .*6\d% at 10k")

    @needs_tracer
    def test_a_timer_that_misses_the_kernels_is_flagged(self) -> None:
        reports = {"match": r"took (\S+)", "unit": "us"}
        calls = "malloc=8 tic repeat=10 kernel=2e-3 end"
        gpu = [
            pretend("early", f"{calls} toc=10 free", reports=reports | {"calls": 10}),
            pretend("uncounted", f"{calls} toc=10 free", reports=reports),
            pretend("waits", f"{calls} wait toc=10 free", reports=reports | {"calls": 10}),
            pretend("also", f"{calls} wait toc=10 free", reports=reports),
        ]
        run = self.measure(spec(pretend("loop", "tic host=0.1 toc=10", reports=reports), gpu=gpu))
        flagged = {row["variant"] for row in run.rows() if own_flags(row) == ["timer-misses-gpu"]}
        self.assertEqual(flagged, {"early", "uncounted"})
        self.assert_near(run.row(variant="early")["reported_s"], 4e-6)
        self.assert_near(run.row(variant="waits")["reported_s"], 2e-3)
        self.assertIn("own timers say 5.00× at 10: 2.00 ms against 10.0 ms", run.stdout)

    @needs_tracer
    def test_a_cpu_command_that_uses_the_gpu_is_no_baseline(self) -> None:
        run = self.measure(spec(pretend("hybrid", "kernel=1e-3 wait"), pretend("loop", "host=1")))
        self.assertEqual([own_flags(row) for row in run.rows()], [["uses-gpu"], []])

    def test_blocks_grids_and_knobs_reach_it(self) -> None:
        gpu = {"block": [64, 128], "grid": "ceil(size / block)"}
        gpu["variants"] = [pretend("k", "host=1e-3*{block} host=1e-2*{grid} host={tile}")]
        tuned = {"params": {"tile": [1, 2]}, "tune": "tile", "sizes": 256}
        run = self.measure(spec(pretend("loop", "host=1"), **tuned) | {"gpu": gpu})
        times = sorted(round(float(row["time_s"]), 3) for row in run.rows(device="gpu"))
        self.assertEqual(times, [1.104, 1.148, 2.104, 2.148])
        self.assertEqual(len(run.rows(device="cpu")), 1)

    def build_step(self, seconds: float, total: int = 7) -> None:
        """The time is in a library, so that the gate must keep that too."""
        (self.folder / "step.c").write_text(f"double step_s(void) {{ return {seconds}; }}")
        (self.folder / "main.c").write_text(
            "#include <stdio.h>\ndouble step_s(void); void pretend_spend(double);\n"
            f'int main(void) {{ pretend_spend(step_s()); puts("sum = {total}"); }}'
        )

    def test_the_gate_runs_the_earlier_program_with_its_library(self) -> None:
        cuda = self.environment["GPUEXP_CUPTI"]
        build = [
            ["cc", "-shared", "-fPIC", "step.c", "-o", "libstep.so"],
            ["cc", "main.c", "-L.", "-lstep", cuda, f"-Wl,-rpath,{self.folder}", "-o", "main"],
        ]
        given = spec({"command": "./main", "build": build}, workload=SUM, rounds=3)
        self.build_step(0.1)
        old = self.measure(given, env=SANITIZER_LATE)
        self.measure(given, "--against", old.folder, env=SANITIZER_LATE)
        self.build_step(0.13)
        slower = self.measure(given, "--against", old.folder, status=3, env=SANITIZER_LATE)
        self.assertEqual([row["verdict"] for row in slower.table("compare")], ["slower"])
        self.build_step(0.1, total=8)
        other = self.measure(given, "--against", old.folder, status=3, env=SANITIZER_LATE)
        self.assertIn("is 8, and the earlier program gives 7", other.stdout)

    def test_the_gate_refuses_a_script(self) -> None:
        given = spec(shell("script", f"{PRETEND} host=1"))
        refused = self.measure(given, "--against", self.measure(given).folder, status=2)
        self.assertIn("cpu/script is no compiled program", refused.stderr)

    def test_a_run_resumes_only_with_the_same_program(self) -> None:
        shutil.copy(PRETEND, self.folder / "own")
        run = self.measure(spec({"command": ["./own", "host={size}"]}, sizes=[1, 2]))
        self.gpuexp(run.folder / "spec.yaml", "-o", "again", "--no-plots")
        rounds = run.folder / "rounds.csv"
        rounds.write_text("".join(rounds.read_text().splitlines(keepends=True)[:-1]))
        manifest = run.folder / "run.json"
        manifest.write_text(re.sub('"finished",', '"interrupted",', manifest.read_text(), count=1))
        with open(self.folder / "own", "ab") as program:
            program.write(b"\0")
        self.assertIn("own has changed", self.gpuexp("--resume", run.folder, status=2).stderr)
        shutil.copy(PRETEND, self.folder / "own")
        self.gpuexp("--resume", run.folder, "--no-plots")
        self.assertEqual([round(float(row["time_s"])) for row in run.rows()], [1, 2])


class OnTheHost(ProgramTest):
    environment = NO_GPU

    def statuses(self, given: Spec, status: int = 1) -> dict[str, str]:
        self.run_made = self.measure(given, status=status)
        return {row["variant"]: row["status"] for row in self.run_made.rows()}

    def reason(self, name: str) -> str:
        return self.run_made.row(variant=name)["reason"]

    def test_values_are_arguments_and_no_shell_reads_them(self) -> None:
        text = "a b; $(touch bad) `touch bad` *"
        (self.folder / "in10.txt").write_text("given")
        script = 'printf "%s|" "$@" "$MODE" "$OMP_NUM_THREADS" "$OMP_WAIT_POLICY" "$(cat)" > seen'
        keys = {"env": {"MODE": "n={size}"}, "stdin": "in{size}.txt"}
        variant = shell("echo", script, "{size}", "{text}", "{threads}", "{{size}}", **keys)
        self.assert_all_ok(self.measure(spec(variant, params={"text": text})))
        seen = (self.folder / "seen").read_text()
        self.assertEqual(seen, f"10|{text}|1|{{size}}|n=10|1||given|")
        self.assertFalse((self.folder / "bad").exists())

    def test_failures(self) -> None:
        given = spec(
            shell("fine", "true"),
            shell("exits", "yes | head -c 20000000; echo out of luck >&2; exit 3"),
            shell("dies", "kill -SEGV $$"),
            shell("hangs", "setsid sleep 100 & echo $! > pid; sleep 100"),
            {"command": "no-such-program"},
            {"command": "./unbuilt", "build": "no-such-compiler"},
            timeout="1s",
        )
        self.assertEqual(
            list(self.statuses(given).values()),
            ["ok", "crashed", "crashed", "timeout", "skipped", "skipped"],
        )
        self.assertEqual(self.reason("exits"), "it exited with status 3: out of luck")
        self.assertIn("its build needs no-such-compiler", self.reason("unbuilt"))
        self.assertIn("y\ny\nout of luck", self.run_made.stderr)
        self.assertLess(len(self.run_made.stderr), 5000)
        self.assertFalse(is_running(int((self.folder / "pid").read_text())))

    def test_what_is_printed_is_compared(self) -> None:
        printed = {
            "first": ("1000000 2.5 0.001 done", "ok"),
            "rounded": ("+01000000 2.50001 1.0D-3 done", "ok"),
            "off_by_one": ("1000001 2.5 0.001 done", "wrong"),
            "small": ("1000000 2.5 0.002 done", "wrong"),
            "nan": ("1000000 nan 0.001 done", "wrong"),
            "word": ("1000000 2.5 0.001 failed", "wrong"),
            "short": ("1000000", "wrong"),
        }
        script = r'printf "took $$\r\nsum = %s\r\n" "$1"'
        cpu = [shell(name, script, text) for name, (text, _) in printed.items()]
        given = spec(*cpu, shell("silent", "true"), workload={"output": {"match": "^sum = (.*)$"}})
        expected = {name: status for name, (_, status) in printed.items()} | {"silent": "wrong"}
        self.assertEqual(self.statuses(given), expected)
        self.assertIn("is 1000001, and cpu/first gives 1000000", self.reason("off_by_one"))
        given["workload"]["tolerance"] = 1e-5
        self.assertEqual(self.statuses(given)["off_by_one"], "ok")

    def test_a_reference_that_differs_from_itself(self) -> None:
        self.statuses(spec(shell("pid", "echo sum = $$"), workload=SUM))
        self.assertIn("its runs differ", self.reason("pid"))

    def test_files_are_compared_and_must_be_written_anew(self) -> None:
        for files in (
            (
                npy([1.1, 2], "<f8"),
                npy([1.1, 2], "<f4"),
                npy([1.1, 2.001], "<f8"),
                npy([1.1], "<f8"),
            ),
            (npy([1, 2], "<i4"), npy([1, 2], "<f8"), npy([1, 2.5], "<f8"), b"1 2"),
            (b"1.5,2.5\n", b"1.50000001, 2.5\r\n", b"1.5,2.6\n", b"\xff"),
        ):
            names = ("first", "alike", "differs", "unlike")
            for name, content in zip(names, files, strict=True):
                (self.folder / name).write_bytes(content)
            cpu = [{"name": name, "command": ["cp", name, "out{size}"]} for name in names]
            given = spec(*cpu, shell("idle", "true"), workload={"output": {"file": "out{size}"}})
            self.assertEqual(list(self.statuses(given).values()), ["ok"] * 2 + ["wrong"] * 3)
            self.assertEqual(self.reason("idle"), "it did not write out10")

    def test_a_fresh_cmake_checkout(self) -> None:
        (self.folder / "main.c").write_text("int main(void) { return 0; }")
        project = "cmake_minimum_required(VERSION 3.16)\nproject(p C)\nadd_executable(p main.c)"
        (self.folder / "CMakeLists.txt").write_text(project)
        build = [["cmake", "-B", "build"], ["cmake", "--build", "build"]]
        self.assert_all_ok(self.measure(spec({"command": "build/p", "build": build})))
        shutil.rmtree(self.folder / "build")
        absent = self.measure(spec({"command": "build/p"}), status=2)
        self.assertIn("there is no program at", absent.stderr)

    def test_mistakes_in_the_spec(self) -> None:
        (self.folder / "f.c").touch()
        true = {"command": "true"}
        for given, words in (
            (spec({"command": ["true", "{sise}"]}), "{sise} is not size"),
            (spec({"command": ["true", {"size": None}]}), "quote them"),
            (spec({"command": "true {block}"}), "only a GPU variant has a block"),
            (spec({"command": []}), "command"),
            (spec(true | {"flags": "-O3"}), "a command takes no flags"),
            (spec(true | {"env": ["A=1"]}), "env is a mapping"),
            (spec(true | {"build": "make && make"}), "a list of lists"),
            (spec(true | {"reports": {"match": "(.*)"}}), "needs a match and a unit"),
            (spec(true | {"reports": {"match": "t", "unit": "s"}}), "in parentheses"),
            (spec(true, workload={"output": {"match": "("}}), "regular expression"),
            (spec(true, workload={"output": "out.npy"}), "{file: out.npy}"),
            (spec(true, workload="histogram"), "compared only with other commands"),
            (spec(true, {"source": "f.c", "function": "f"}), "compared only with other commands"),
            (spec(true) | {"gpu": {"modes": "pinned"}}, "is their only one"),
            ({"workload": "histogram", "sizes": 1, "gpu": {"modes": "program"}}, "their only one"),
        ):
            with self.subTest(words):
                self.assertIn(words, self.gpuexp("check", self.write_spec(given), status=2).stderr)
