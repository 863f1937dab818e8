"""gpuexp export, and the recipe for git bisect."""

import json
import os
import re
import subprocess

from support.figures import stored_run
from support.gate import GateTest, taking
from support.own import DEFAULT_METHOD, LOOP, ON_SCRIPTED_DEVICE, on_host, spec, variant
from support.program import PROGRAM, SOURCE, TALLY, Run
from support.python import PYTHON, needs_packages

# Conbench's own adapter runs the command, and reads what it wrote.
READER = """
import json, sys
from benchadapt.adapters import GoogleBenchmarkAdapter
results = GoogleBenchmarkAdapter(command=sys.argv[1:], result_file="times.json").run()
print(json.dumps([[result.tags, result.stats] for result in results]))
"""


class Export(GateTest):
    def exported(self, folder: object) -> dict[str, dict[str, float]]:
        entries = json.loads(self.gpuexp("export", folder).stdout)["benchmarks"]
        return {entry["name"].removesuffix("/real_time"): entry for entry in entries}

    @needs_packages("benchadapt")
    def test_conbench_reads_each_time(self) -> None:
        run = self.measure(TALLY)
        command = ["sh", "-c", '"$0" export "$1" --as google-benchmark >times.json']
        labels = {"CONBENCH_PROJECT_REPOSITORY": "a/b", "CONBENCH_PROJECT_COMMIT": "0"}
        process = self.gpuexp(
            "-c", READER, *command, PROGRAM, run.folder, program=PYTHON, env=labels
        )
        read = json.loads(process.stdout.splitlines()[-1])
        times = {f"{tags['name']}/{tags['params']}": stats for tags, stats in read}
        self.assertEqual(len(times), len(run.rows()))
        for row in run.rows():
            stats = times[f"{row['case']}/real_time"]
            self.assertEqual(stats["unit"], "ns")
            self.assert_near(*stats["data"], 1e9 * float(row["time_s"]), within=1e-5)

    def test_a_real_run_has_its_intervals_and_only_the_specs_cases(self) -> None:
        folder = stored_run(self, "format-1/histogram")
        run = Run(self.gpuexp("report", folder, "--no-plots"), folder)
        entries = self.exported(folder)
        rows = [row for row in run.rows(status="ok") if "refined" not in row["flags"]]
        self.assertEqual(list(entries), [row["case"] for row in rows])
        for row in rows:
            for name, column in (("real_time_lo", "time_lo_s"), ("real_time_hi", "time_hi_s")):
                self.assert_near(entries[row["case"]][name], 1e9 * float(row[column]), within=1e-5)

    def test_added_cases_are_left_out(self) -> None:
        run = self.measure(TALLY | {"refine": True})
        added = {row["case"] for row in run.rows() if "refined" in row["flags"]}
        self.assertTrue(added)
        self.assertEqual(
            set(self.exported(run.folder)), {row["case"] for row in run.rows()} - added
        )

    def test_a_wrong_case_has_no_time_and_is_told_of(self) -> None:
        self.write_each(on_host, {"twice": LOOP, "idle": ""})
        run = self.measure(spec(variant(), variant("idle")), status=1)
        self.assertEqual(list(self.exported(run.folder)), [run.row(variant="twice")["case"]])
        self.assertIn("1 failed case of", self.gpuexp("export", run.folder).stderr)

    def test_what_cannot_be_exported(self) -> None:
        run = self.measure(spec(variant(max_size=1)), status=4).folder
        for arguments, message in (
            ([run], "has no case with a time"),
            ([run, run], "takes one run folder"),
            ([run, "--as", "google"], "google-benchmark"),
            (["nowhere"], "nowhere"),
        ):
            process = self.gpuexp("export", *arguments, status=2)
            self.assertEqual(process.stdout, "")
            self.assertIn(message, process.stderr)


class Bisection(GateTest):
    def shell(self, script: str) -> str:
        who = {f"GIT_{a}_{b}": "a@b" for a in ("AUTHOR", "COMMITTER") for b in ("NAME", "EMAIL")}
        path = {"PATH": f"{PROGRAM.parent}{os.pathsep}{os.environ['PATH']}"}
        env = self.environment_with(who | path | {"GIT_CONFIG_GLOBAL": os.devnull})
        return subprocess.check_output(
            ["sh", "-ec", script], cwd=self.folder, env=env, text=True, stderr=subprocess.STDOUT
        )

    def test_the_recipe_finds_the_commit_past_one_that_does_not_compile(self) -> None:
        self.write_spec(spec(variant() | ON_SCRIPTED_DEVICE, **DEFAULT_METHOD), "sweep.yaml")
        self.shell("git init -q -b main")
        history = {"v1": 1e-3, "same": 1.01e-3, "broken": None, "mended": 1e-3, "slow": 2e-3}
        for name, seconds in (history | {"later": 2.01e-3}).items():
            self.write("own.c", taking(seconds) if seconds else "no C")
            self.shell(f"git add own.c sweep.yaml; git commit -qm {name}; git tag {name}")
        page = (SOURCE / "docs/regressions.md").read_text()
        (recipe,) = (
            each for each in re.findall(r"```sh\n(.*?)```", page, re.S) if "bisect" in each
        )
        said = self.shell(recipe)
        self.assertIn("does not compile", said)
        self.assertIn(self.shell("git rev-parse slow").strip() + " is the first bad commit", said)
