"""--json and answer.json, against their schemas."""

import json
import subprocess

from support.gate import write_tally
from support.program import SCRIPTED, TALLY, ProgramTest
from support.python import PYTHON, has

SPEC = TALLY | {"workload": "./tally.so", "params": {"item_ns": [0.5, 1000]}, "advice": False}
VALIDATE = "import json, sys, jsonschema; jsonschema.validate(*json.load(sys.stdin))"


class Json(ProgramTest):
    environment = SCRIPTED

    def setUp(self):
        super().setUp()
        if not has("jsonschema"):
            self.skipTest("needs jsonschema")
        write_tally(self.folder)

    def is_valid(self, value, option):
        both = json.dumps([value, json.loads(self.gpuexp("schema", option).stdout)])
        done = subprocess.run([PYTHON, "-c", VALIDATE], input=both, text=True, capture_output=True)
        self.complaint = done.stderr
        return done.returncode == 0

    def printed(self, option, *arguments, **settings):
        value = json.loads(self.gpuexp(*arguments, "--json", "--no-plots", **settings).stdout)
        self.assertTrue(self.is_valid(value, option), self.complaint)
        return value

    def test_a_run_and_its_report_say_what_the_tables_do(self):
        spec = SPEC | {"cpu": {"variants": ["good", "errs"], "threads": 1}}
        answer = self.printed("--answer", self.write_spec(spec), "-o", "run", status=1)
        self.assertEqual(self.printed("--answer", "report", "run"), answer)
        kept = json.loads((self.folder / "run/answer.json").read_text())
        self.assertEqual(kept | {"folder": "run"}, answer)
        rows = self.measure(spec, status=1).rows()
        for row, told in zip(rows, answer["results"], strict=True):
            self.assertEqual((list(row), row["status"]), (list(told), told["status"]))
            self.assert_near(told["time_s"] or 0, float(row["time_s"] or 0), 1e-6)
        self.assertIn("wins-from", [row["verdict"] for row in answer["crossovers"]])
        answer["results"][0]["time_s"] = "soon"
        self.assertFalse(self.is_valid(answer, "--answer"))

    def test_comparisons(self):
        night = ["--answer", self.write_spec(SPEC), "--compare"]
        first = self.printed(*night)
        write_tally(self.folder, 2)
        second = self.printed(*night, status=3)
        said = [each["comparison"]["verdict"] for each in (first, second)]
        self.assertEqual(said, ["no-history", "regressed"])
        verdict = self.printed("--verdict", "compare", "results/spec", status=3)
        self.assertEqual(verdict, second["comparison"])
        both = self.printed("--verdict", "compare", second["folder"], first["folder"])
        self.assertEqual(both["verdict"], "passed")

    def test_each_spec_has_a_line_and_so_has_a_run_that_was_stopped(self):
        specs = [self.write_spec(SPEC, f"{name}.yaml") for name in "ab"]
        stdout = self.gpuexp(*specs, "--json", "--no-plots", "--budget", "1us", status=5).stdout
        told = [json.loads(line) for line in stdout.splitlines()]
        self.assertEqual(
            [(each["name"], each["finished"]) for each in told], [("a", False), ("b", False)]
        )
