"""gpuexp explain, on programs whose CUDA is a pretence, through the real injected library."""

import json
import shlex
from pathlib import Path
from typing import Any

from support.program import NO_GPU, ProgramTest, is_running, read_table
from support.whole import CONTEXT_S, PRETEND, PretendTest, needs_tracer

HONEST = "malloc=4e6 upload=5e8 kernel=0.4 wait download=2.5e8 free"


@needs_tracer
class Explaining(PretendTest):
    def explain(self, steps: str, *options: str, **settings: Any) -> str:
        return self.gpuexp("explain", *options, "--", PRETEND, *steps.split(), **settings).stdout

    def seen(self, steps: str) -> Any:
        return json.loads(self.explain(steps, "--json", "--no-plots"))

    def names(self, steps: str) -> list[str]:
        return [finding["name"] for finding in self.seen(steps)["findings"]]

    def test_the_parts_are_those_of_an_untraced_run(self) -> None:
        seen = self.seen(f"host=0.3 {HONEST}")
        whole = seen["trace"]["program"]
        parts = {"starting": CONTEXT_S, "uploads": 0.1, "kernels": 0.4, "downloads": 0.05}
        for part, time_s in (parts | {"host": 0.3}).items():
            self.assert_near(whole[f"{part}_s"], time_s)
        self.assert_near(seen["wall_s"], 1.05, within=0.001)
        self.assertEqual((whole["upload_bytes"], whole["download_bytes"]), (5e8, 2.5e8))
        self.assertEqual([(f["kind"], f["name"]) for f in seen["findings"]], [("cause", "kernel")])

    def test_the_call_that_starts_cuda_is_counted_too(self) -> None:
        self.assertEqual(
            self.seen("repeat=3 malloc=8 kernel=1e-3 free end")["trace"]["allocations"], 3
        )

    def test_what_tracing_adds_is_not_in_the_time(self) -> None:
        seen = self.seen("repeat=100000 kernel=1e-6 end wait")
        self.assert_near(seen["wall_s"], CONTEXT_S + 0.4, within=0.001)
        self.assert_near(seen["trace"]["length_s"], CONTEXT_S + 0.5, within=0.001)
        self.assert_near(seen["trace"]["program"]["starting_s"], CONTEXT_S)
        self.assertEqual(seen["trace"]["kernels"], 100000)
        self.assertEqual(seen["findings"][0]["name"], "short-kernels")

    def test_each_classic_mistake_is_in_the_first_five_lines(self) -> None:
        for steps, words in (
            (
                "malloc=8 repeat=10 kernel=2e-3 end free",
                "nothing waits for 10 launches until cudaFree",
            ),
            ("malloc=8 repeat=10 kernel=2e-3 end", "exits before 10 kernels have ended"),
            ("malloc=8 kernel=1e-5 wait", "CUDA starts inside its first cudaMalloc"),
            ("repeat=500 malloc=8 kernel=2e-6 free end", "it allocates 499 times"),
            ("repeat=500 kernel=2e-6 download=4 end", "500 copies of under 1 KiB"),
            ("host=2 malloc=8 kernel=1e-3 wait", "host code is 91%"),
            ("blocks=1 kernel=1 wait", "too few threads"),
            ("upload=5e9 kernel=1e-3 wait", "copying is 83%"),
        ):
            with self.subTest(steps):
                lines = self.explain(steps, "--no-plots").splitlines()
                self.assertIn(words, "\n".join(lines[:5]))

    def test_launches_that_are_waited_for_or_timed_by_events_are_no_mistake(self) -> None:
        for ending in ("wait free", "event free"):
            self.assertNotIn("no-wait", self.names(f"malloc=8 repeat=10 kernel=2e-3 end {ending}"))

    def test_it_writes_the_kernels_and_the_timeline(self) -> None:
        steps = (
            "malloc=1000 malloc=24 free malloc=10 kernel=1e-3 name=f repeat=2 kernel=2e-3 end wait"
        )
        self.explain(steps, "-o", "out")
        out = self.folder / "out"
        kernels = read_table(out / "kernels.csv")
        self.assertEqual(
            [(row["name"], row["launches"], row["registers"]) for row in kernels],
            [("f", "2", "32"), ("step(float*)", "1", "32")],
        )
        self.assert_near(kernels[0]["time_s"], 4e-3)
        events = json.loads((out / "timeline.json").read_text())
        self.assertEqual([e["name"] for e in events if e["tid"] == "GPU"], ["step", "f", "f"])
        self.assertIn("starting or ending CUDA", (out / "timeline.svg").read_text())
        self.assertEqual(
            json.loads((out / "explain.json").read_text())["trace"]["peak_bytes"], 1024
        )

    def test_it_follows_child_processes(self) -> None:
        script = f"{shlex.quote(PRETEND)} {HONEST}; " * 2
        printed = self.gpuexp("explain", "--json", "--no-plots", "--", "sh", "-c", script).stdout
        trace = json.loads(printed)["trace"]
        self.assertEqual((trace["program"]["processes"], trace["kernels"]), (2, 2))
        self.assert_near(trace["program"]["starting_s"], 2 * CONTEXT_S)

    def test_a_program_that_uses_no_gpu_leaves_no_folder(self) -> None:
        self.assertIn("it never started CUDA", self.explain("host=1"))
        self.assertFalse((self.folder / "results").exists())

    def test_a_trace_that_is_not_whole_is_not_shown(self) -> None:
        for steps, env, words in (
            (HONEST, {"PRETEND_CUPTI": "taken"}, "a profiler is using CUPTI"),
            (HONEST, {"PRETEND_CUPTI": "drops"}, "CUPTI dropped records"),
            (HONEST, {"GPUEXP_CUPTI": "none"}, "libcupti.so, was not found"),
            (f"{HONEST} _exit", {}, "its records were lost"),
        ):
            with self.subTest(words):
                printed = self.explain(steps, env=env, status=4)
                self.assertIn(words, printed)
                self.assertIn("takes 750 ms", printed)
                self.assertNotIn("Where its time goes", printed)


class Failing(ProgramTest):
    environment = NO_GPU

    def test_a_crash_shows_what_the_program_printed(self) -> None:
        said = self.gpuexp("explain", "--", "sh", "-c", "echo no input >&2; exit 3", status=1)
        self.assertIn("no input\nsh exited with status 3", said.stderr)

    def test_a_missing_program(self) -> None:
        self.assertIn("cannot be started", self.gpuexp("explain", "./absent", status=2).stderr)

    def test_a_hang_is_ended_with_all_its_children(self) -> None:
        script = "setsid sleep 100 & echo $! > pid; sleep 100"
        said = self.gpuexp("explain", "--timeout=0.5s", "--", "sh", "-c", script, status=1)
        self.assertIn("did not end within 500 ms", said.stderr)
        self.assertFalse(is_running(int(Path(self.folder, "pid").read_text())))

    def test_bad_options(self) -> None:
        for options in (["--runs=0", "true"], ["--timeout=soon", "true"], []):
            self.gpuexp("explain", *options, status=2)
