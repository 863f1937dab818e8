"""The run folder: where it goes, what it holds, and reading it again."""

import json
import os
import shutil
import signal
import subprocess

from support.figures import released_runs
from support.program import (
    MODULES,
    PROGRAM,
    SCRIPTED,
    SOURCE,
    ProgramTest,
    is_running,
    read_table,
    wait_until,
)

TALLY = {"workload": str(MODULES / "tally.so"), "sizes": [100, 10_000], "rounds": 2}
COLUMNS = (
    "case machine workload size param_item_ns param_slow_factor device variant threads block_x "
    "block_y block_z grid_x grid_y grid_z mode status reason rounds samples time_s time_lo_s "
    "time_hi_s device_time_s energy_j items_per_s bytes_per_s flops_per_s baseline speedup "
    "speedup_lo speedup_hi break_even_calls flags"
).split()
INTERVALS = "time_lo_s time_hi_s time_noise speedup speedup_lo speedup_hi speedup_noise "
BY_THE_TIME = """time_s items_per_s bytes_per_s flops_per_s ceiling_share break_even_calls
    load_s context_s allocation_s handles_s upload_s launch_s kernel_s download_s"""


class Folders(ProgramTest):
    environment = SCRIPTED

    def test_runs_are_dated_and_latest_follows(self):
        spec = self.write_spec(TALLY, "my test.yaml")
        self.gpuexp(spec, spec)
        *runs, latest = sorted((self.folder / "results" / "my test").iterdir())
        self.assertEqual(len(runs), 2)
        self.assertEqual(latest.resolve(), runs[1].resolve())
        files = {"spec.yaml", "run.json", "cases.csv", "rounds.csv", "results.csv"}
        plots = {f"speedup.{kind}" for kind in ("svg", "png", "gp", "dat")}
        self.assertLessEqual(files | plots, {path.name for path in latest.iterdir()})
        self.assertEqual(list(read_table(latest / "results.csv")[0])[: len(COLUMNS)], COLUMNS)

    def test_a_run_never_overwrites(self):
        run = self.measure(TALLY)
        before = (run.folder / "rounds.csv").read_text()
        self.assertIn(
            "never overwrites", self.gpuexp("spec.yaml", "-o", run.folder, status=2).stderr
        )
        self.assertEqual((run.folder / "rounds.csv").read_text(), before)

    def test_the_environment_is_checked_before_measuring(self):
        spec = self.write_spec(TALLY)
        self.assertIn("cannot create", self.gpuexp(spec, "-o", f"{spec}/run", status=4).stderr)
        self.assertIn("--no-plots", self.gpuexp(spec, env={"PATH": "/nowhere"}, status=4).stderr)
        self.gpuexp(spec, self.write_spec("sizes: 1", "bad.yaml"), status=2)
        self.assertFalse((self.folder / "results").exists())

    def test_a_folder_that_cannot_be_made_is_named_with_the_cause(self):
        run = self.measure(TALLY)
        for command in (
            ["spec.yaml", "--resume", "spec.yaml/x"],
            ["compare", run.folder, run.folder, "-o", "spec.yaml/x"],
            ["new", "spec.yaml/x/y"],
        ):
            stderr = self.gpuexp(*command, status=4).stderr
            self.assertIn("cannot create spec.yaml/x: Not a directory", stderr)

    def test_every_specs_folder_is_checked_before_any_is_measured(self):
        (self.folder / "results").mkdir()
        (self.folder / "results/b").touch()
        specs = [self.write_spec(TALLY, name) for name in ("a.yaml", "b.yaml")]
        self.assertIn("cannot write in results/b", self.gpuexp(*specs, status=4).stderr)
        self.assertFalse((self.folder / "results/a").exists())

    def test_its_spec_repeats_the_experiment(self):
        spec = TALLY | {"title": "a: 'b' #c", "gpu": {"block": ["8x8", {"x": "min(size, 32)"}]}}
        first = self.measure(spec, "--set", "seed=5", "--quick")
        again = self.measure(first.folder / "spec.yaml")
        self.assertEqual(again.table("cases"), first.table("cases"))
        self.assertEqual(again.manifest["title"], "a: 'b' #c")
        text = (first.folder / "spec.yaml").read_text()
        self.assertEqual((again.folder / "spec.yaml").read_text(), text)
        for line in ("seed: 5", "rounds: 3", "threads: auto", "baseline: auto", "item_ns: 10"):
            self.assertIn(line, text)

    def test_report_needs_only_the_folder(self):
        run = self.measure(TALLY, plots=True)
        moved = run.folder.rename(self.folder / "moved")
        derived = {name: (moved / name).read_bytes() for name in ("results.csv", "speedup.svg")}
        for name in derived:
            (moved / name).unlink()
        stdout = self.gpuexp("report", "-v", moved, env={"GPUEXP_DEVICE": "/nowhere"}).stdout
        self.assertEqual({name: (moved / name).read_bytes() for name in derived}, derived)
        self.assertEqual(stdout.splitlines()[:-1], run.stdout.splitlines()[:-1])

    def test_the_runs_of_every_format_still_open(self):
        whole = [path.parent for path in SOURCE.glob("results/reference/*/rounds.csv")]
        self.assertEqual(len(whole), 3)
        stored = sorted(SOURCE.glob("tests/data/format-*/*"))
        formats = {json.loads((folder / "run.json").read_text())["format"] for folder in stored}
        self.assertEqual(formats, set(range(1, self.measure(TALLY).manifest["format"] + 1)))
        self.assert_all_open(stored + whole)

    def test_so_do_the_reference_runs_that_were_released(self):
        folders = sorted(released_runs(self).iterdir())
        self.assertEqual(len(folders), 29)
        self.assert_all_open(folders, "--set", "plot.formats=svg")

    def assert_all_open(self, folders, *options):
        self.assertTrue(folders)
        for folder in folders:
            with self.subTest(folder):
                copy = shutil.copytree(folder, self.folder / folder.parent.name / folder.name)
                self.gpuexp("report", copy, *options)
                stored = read_table(folder / "results.csv")
                rows = {row["case"]: row for row in read_table(copy / "results.csv")}
                is_race = len({row["rounds"] for row in stored if row["status"] == "ok"}) > 1
                for was, now in zip(stored, rows.values(), strict=True):
                    self.assert_same_findings(was, now, is_race)
                    if now["speedup"]:
                        ratio = float(rows[now["baseline"]]["time_s"]) / float(now["time_s"])
                        self.assert_near(now["speedup"], ratio, 1e-5)

    def assert_same_findings(self, was, now, is_race):
        """Intervals, speedups and a race's times may have been worked out otherwise."""
        moved = INTERVALS + (BY_THE_TIME if is_race else "")
        for column, value in was.items():
            if not value or column not in moved.split():
                self.assertEqual(now[column], value, (was["case"], column))
        for column, ends in (("time_s", "time_{}_s"), ("speedup", "speedup_{}")):
            if was[ends.format("lo")]:
                low, high = (float(now[ends.format(end)]) for end in ("lo", "hi"))
                self.assertTrue(low <= float(was[column]) <= high, (was["case"], column))

    def test_a_finished_run_of_format_2_is_only_reported_when_resumed(self):
        folder = shutil.copytree(SOURCE / "tests/data/format-2/first-call", self.folder / "old")
        before = (folder / "rounds.csv").read_bytes()
        spec = SOURCE / "experiments/first-call.yaml"
        self.assertIn("first-call", self.gpuexp(spec, "--resume", folder, "--no-plots").stdout)
        self.assertEqual((folder / "rounds.csv").read_bytes(), before)

    def test_a_finished_run_of_any_release_needs_no_code_to_be_resumed(self):
        for name in ("format-1/histogram", "format-2/saxpy"):
            folder = shutil.copytree(SOURCE / "tests/data" / name, self.folder / name)
            resumed = self.gpuexp("--resume", folder, "--no-plots")
            self.assertIn("without a check of the spec", resumed.stderr)
            self.assertEqual(resumed.stdout, self.gpuexp("report", folder, "--no-plots").stdout)

    def test_a_table_saved_by_a_spreadsheet_reads_the_same(self):
        run = self.measure(TALLY)
        results = run.rows()
        rounds = run.folder / "rounds.csv"
        header, *rows = rounds.read_text().splitlines()
        rounds.write_bytes(("\ufeff" + "\r\n".join([header, *reversed(rows), "", ""])).encode())
        self.gpuexp("report", run.folder, "--no-plots")
        self.assertEqual(run.rows(), results)

    def test_a_damaged_folder_is_never_a_wrong_report(self):
        run = self.measure(TALLY)
        rounds = run.folder / "rounds.csv"
        text = rounds.read_text()
        rounds.write_text(text[:-60])
        report = self.gpuexp("report", "-v", run.folder)
        self.assertIn("half a row", report.stderr)
        self.assertIn("over 1 to 2 rounds", report.stdout)
        self.assertEqual(sum("partial" in row["flags"] for row in run.rows(rounds=1)), 1)
        damages = {
            text + text.splitlines()[-1] + "\n": "is listed twice",
            text.replace(",ok,", ",fine,", 1): 'rounds.csv:2: "fine" is not a valid status',
            text.replace("median_s", "median"): 'no column "median_s"',
            text.replace("tally/", "other/", 1): "not in cases.csv",
        }
        for damaged, message in damages.items():
            rounds.write_text(damaged)
            self.assertIn(message, self.gpuexp("report", run.folder, status=2).stderr)
        (run.folder / "run.json").write_text(json.dumps(run.manifest | {"format": 99}))
        self.assertIn("from a newer gpuexp", self.gpuexp("report", run.folder, status=2).stderr)
        self.assertIn("not a run folder", self.gpuexp("report", ".", status=2).stderr)

    def test_a_signal_keeps_the_finished_points_and_leaves_no_worker(self):
        cpu = {"variants": ["good", "hangs"], "threads": [1, 2]}
        spec = self.write_spec(
            TALLY | {"cpu": cpu, "gpu": "none", "where": "size > 100 || threads == 2"}
        )
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGKILL):
            output = self.folder / number.name
            (self.folder / "hanging").unlink(missing_ok=True)
            command = [PROGRAM, spec, "-o", output, "--quiet"]
            with subprocess.Popen(
                command,
                cwd=self.folder,
                env=os.environ | SCRIPTED,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
            ) as process:
                wait_until((self.folder / "hanging").exists)
                children = ["pgrep", "-P", str(process.pid)]
                workers = subprocess.check_output(children, text=True).split()
                process.send_signal(number)
            self.assertEqual(process.returncode, -9 if number == signal.SIGKILL else 128 + number)
            wait_until(lambda workers=workers: not any(map(is_running, workers)))
            self.assertIn("did not finish", self.gpuexp("report", "-v", output).stdout)
            statuses = [row["status"] for row in read_table(output / "results.csv")]
            self.assertEqual(statuses, ["ok", "pending", "pending", "pending"])
