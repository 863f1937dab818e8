"""Functions that a language's driver calls, through a pretend one whose prices are known."""

from typing import Any

from support.program import MODULES, NO_GPU, ProgramTest, counts_of, own_flags
from support.whole import CONTEXT_S, PretendTest, needs_tracer

Spec = dict[str, Any]
SIZE = 1_000_000
MOVED = {"upload": "up", "download": "down"}


def function(name: str, /, **keys: Any) -> Spec:
    return {
        "source": "own.any",
        "function": name,
        "driver": str(MODULES / "pretend_driver"),
        **keys,
    }


def spec(*cpu: Spec, gpu: Spec | None = None, **keys: Any) -> Spec:
    sides = {"cpu": {"variants": cpu, "threads": 1}, "gpu": gpu or "none"}
    few = {"sizes": SIZE, "rounds": 2, "refine": False, "advice": False}
    return {"workload": {"inputs": function("make")}} | few | sides | keys


class Pretending(PretendTest):
    def setUp(self) -> None:
        super().setUp()
        (self.folder / "own.any").touch()

    def test_each_mode_has_its_own_steps_on_the_clock(self) -> None:
        modes = ["resident", "pinned", "pageable", "first-call", "graph"]
        gpu = {"variants": [function("sum", **MOVED)], "modes": modes}
        run = self.measure(spec(function("sum"), gpu=gpu))
        call_s, upload_s, start_s = 110e-6, 1.606e-3, 2.5
        for device, mode, time_s in (
            ("cpu", "", 10e-3),
            ("cpu", "first-call", start_s + 10e-3),
            ("gpu", "resident", call_s),
            ("gpu", "pageable", upload_s + call_s + 6e-6),
            ("gpu", "first-call", start_s + CONTEXT_S + upload_s + call_s),
        ):
            with self.subTest(device=device, mode=mode):
                row = run.row(device=device, mode=mode)
                self.assert_near(row["time_s"], time_s, within=0.001)
                self.assertEqual(own_flags(row), [])
        self.assert_near(run.row(mode="pageable")["upload_s"], upload_s)
        self.assert_near(run.row(device="gpu", mode="first-call")["load_s"], 0.5)
        self.assertIn("cannot pin", run.row(mode="pinned", status="skipped")["reason"])
        self.assertEqual(run.row(mode="graph")["status"], "skipped")
        self.assertIn("Pretence 1.0", run.manifest["libraries"])

    @needs_tracer
    def test_a_call_is_traced_without_its_transfers(self) -> None:
        gpu = {"variants": [function("sum", **MOVED), function("in_slices", **MOVED)]}
        run = self.measure(spec(function("sum"), gpu=gpu))
        self.assert_all_ok(run)
        for row in run.rows(variant="sum", device="gpu"):
            self.assertEqual((row["cause"], *counts_of(row)), ("kernel", 1, 0, 0, 0, 0))
            self.assert_near(row["device_time_s"], 100e-6)
        row = run.row(variant="in_slices", mode="resident")
        self.assertEqual((row["cause"], row["kernels"]), ("short-kernels", "100"))

    def test_a_stored_result_does_not_shorten_the_time_and_a_stale_one_is_wrong(self) -> None:
        seeded = {"workload": {"inputs": function("seeded")}}
        gpu = {"variants": [function("stores", **MOVED)], "modes": "resident"}
        run = self.measure(
            spec(*map(function, ["sum", "stores", "keeps"]), gpu=gpu) | seeded, status=1
        )
        for name, device, time_s in (
            ("sum", "cpu", 10e-3),
            ("stores", "cpu", 10e-3),
            ("stores", "gpu", 110e-6),
        ):
            row = run.row(variant=name, device=device)
            self.assert_near(row["time_s"], time_s)
            self.assertEqual("remembers" in row["flags"], name == "stores")
        self.assertIn("when it kept an earlier result", run.row(variant="keeps")["reason"])
        self.assertNotIn("cannot vary", run.stdout)

    def test_a_stored_result_is_seen_with_no_check_too(self) -> None:
        unchecked = {"workload": {"inputs": function("seeded"), "check": False}}
        self.assert_near(self.measure(spec(function("stores")) | unchecked).row()["time_s"], 10e-3)

    def test_inputs_that_ignore_the_seed_are_said_to(self) -> None:
        run = self.measure(spec(function("sum")))
        self.assertEqual(own_flags(run.row()), [])
        self.assertIn("The inputs cannot vary", run.stdout)

    def test_failures(self) -> None:
        names = "sum", "wrong", "forgets", "raises", "dies"
        run = self.measure(spec(*map(function, names)), status=1)
        statuses = [row["status"] for row in run.rows()]
        self.assertEqual(statuses, ["ok", "wrong", "wrong", "crashed", "crashed"])
        self.assertIn("neither returns nor changes result", run.row(variant="forgets")["reason"])
        self.assertEqual(run.row(variant="raises")["reason"], "no such luck")
        self.assertIn("in raises at line 7", run.stderr)
        self.assertIn("its interpreter died of signal 6", run.row(variant="dies")["reason"])

    def test_a_reference_with_no_outputs(self) -> None:
        given = spec(function("forgets"))
        self.assertIn("or give the workload check: false", self.measure(given, status=2).stderr)
        given["workload"]["check"] = False
        self.assert_all_ok(self.measure(given))

    def test_the_run_keeps_what_it_needs(self) -> None:
        (self.folder / "neighbour.any").touch()
        (self.folder / "tmp").mkdir()
        scratch = {"TMPDIR": str(self.folder / "tmp")}
        run = self.measure(spec(function("sum")), env=scratch)
        kept = sorted(path.name for path in (run.folder / "code/sources").iterdir())
        self.assertEqual(kept, ["neighbour.any", "own.any"])
        self.measure(spec(function("sum")), "--against", run.folder, env=scratch)
        other = spec(function("wrong", name="sum"))
        self.assertIn(
            "not the earlier", self.measure(other, "--against", run.folder, status=3).stdout
        )
        self.assertEqual(list((self.folder / "tmp").iterdir()), [])


class Specs(ProgramTest):
    environment = NO_GPU

    def test_check_shows_no_memory_that_only_running_would(self) -> None:
        (self.folder / "own.any").touch()
        listing = self.gpuexp("check", self.write_spec(spec(function("sum")))).stdout
        self.assertRegex(listing, r"\n +\? +-  spec/size=1000000/cpu/sum")

    def test_a_missing_interpreter_is_named(self) -> None:
        for option, advice in (("julia", "install Julia"), ("matlab", "MATLAB or GNU Octave")):
            self.gpuexp("new", f"{option}/1-a", f"--{option}")
            absent = f"--set={option}=./absent", "--set=gpu=none"
            run = self.measure(self.folder / option / "1-a.yaml", *absent, status=4)
            self.assertEqual({row["status"] for row in run.rows()}, {"skipped"})
            self.assertIn(advice, run.stdout)

    def test_mistakes(self) -> None:
        for name in ("f.jl", "f.m", "f.py", "f.c"):
            (self.folder / name).touch()
        julia = {"source": "f.jl", "function": "f!"}
        inputs = {"inputs": {"source": "f.jl", "function": "make"}}
        args = {"args": [{"name": "x", "type": "f32", "count": 1, "role": "out"}]}
        for workload, variant, words in (
            (inputs, {"source": "f.m", "function": "f"}, "in that one language"),
            (inputs, {"source": "f.py", "function": "f"}, "in that one language"),
            (args, julia, "has no args"),
            (inputs, julia | {"setup": "g"}, "a Julia function takes no setup"),
            (inputs, julia | {"upload": "g"}, "for a variant under gpu"),
            (inputs, julia | {"function": "f(); rm"}, "only the name of a function"),
            (inputs | {"check": julia}, julia, "with no check function"),
            (args, {"source": "f.c", "function": "f", "wait": "g"}, "wait is for"),
        ):
            with self.subTest(words):
                given = self.write_spec(spec(variant, workload=workload))
                self.assertIn(words, self.gpuexp("check", given, status=2).stderr)
