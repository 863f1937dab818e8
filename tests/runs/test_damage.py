"""An edited or cut run folder gives an error or a partial report, and users' text stays text."""

import json
import random
import subprocess

from support.program import PROGRAM, SCRIPTED, TALLY, ProgramTest


class Damage(ProgramTest):
    environment = SCRIPTED

    def setUp(self):
        super().setUp()
        self.measured = self.measure(TALLY | {"sizes": [100, 10_000]})

    def edit(self, name, change):
        path = self.measured.folder / name
        text = path.read_text()
        path.write_text(change(text))
        return lambda: path.write_text(text)

    def report(self, status=0):
        return self.gpuexp("report", self.measured.folder, "--no-plots", status=status)

    def test_lost_rounds_make_it_partial_and_resumable(self):
        self.assertNotIn("partial", self.report().stdout)
        self.edit("rounds.csv", lambda text: "".join(text.splitlines(True)[:-1]))
        self.assertIn("its results are partial", self.report().stdout)
        self.gpuexp("--resume", self.measured.folder, "--no-plots")
        self.assertEqual({row["rounds"] for row in self.measured.rows()}, {"2"})

    def test_a_cut_inside_an_exponent_is_a_cut(self):
        for kept in ("e", "e-", "e-0"):
            restore = self.edit("rounds.csv", lambda text, e=kept: text[: text.rindex("e-0")] + e)
            self.assertIn("its results are partial", self.report().stdout)
            restore()

    def test_zeros_at_the_end_are_a_cut(self):
        self.edit("rounds.csv", lambda text: text[:-100] + "\0" * 100)
        self.assertIn("its results are partial", self.report().stdout)

    def test_blank_rows_are_passed_over(self):
        rows = self.measured.rows()
        self.edit("rounds.csv", lambda text: text + ",,,\n\n")
        self.report()
        self.assertEqual(self.measured.rows(), rows)

    def test_edits_are_named(self):
        edits = [
            ("rounds.csv", ",ok,", ',"ok,', "rounds.csv:2: a quote is not closed"),
            ("rounds.csv", ",ok,", ",\0,", "has a NUL at byte"),
            ("rounds.csv", ",ok,", ",\x1b[2J,", '" [2J" is not a valid status'),
            ("rounds.csv", ",load_s,", ",median_s,", 'two columns "median_s"'),
            ("cases.csv", ",100,", ",200,", "cases.csv:2: the case's id does not agree"),
            ("cases.csv", ",pinned,", ",resident,", "does not agree"),
            ("run.json", '"rounds": 2', f'"rounds": {2**32 + 2}', '"rounds" is missing or not'),
            ("run.json", '"rounds": 2', '"rounds": 2, "rounds": 3', "duplicate object key"),
            ("run.json", '"swept_params": []', '"swept_params": ["x"]', '"swept_params" is'),
        ]
        for name, old, new, message in edits:
            with self.subTest(message):
                restore = self.edit(name, lambda text, old=old, new=new: text.replace(old, new, 1))
                stderr = self.report(status=2).stderr
                restore()
                self.assertIn(message, stderr)

    def test_lost_cases_are_an_error(self):
        self.edit("cases.csv", lambda text: "".join(text.splitlines(True)[:-1]))
        self.assertIn("cases.csv is cut short", self.report(status=2).stderr)

    def test_a_cut_anywhere_is_never_silent(self):
        draw = random.Random(1)
        whole = self.measured.rows()
        for name in ("run.json", "cases.csv", "rounds.csv") * 15:
            restore = self.edit(name, lambda text: text[: draw.randrange(len(text))])
            command = [PROGRAM, "report", self.measured.folder, "--no-plots"]
            report = subprocess.run(command, capture_output=True, text=True, check=False)
            restore()
            if report.returncode != 0:
                self.assertEqual(report.returncode, 2)
                self.assertIn(name, report.stderr)
            elif "its results are partial" not in report.stdout:
                self.assertEqual(self.measured.rows(), whole)

    def test_text_in_a_folder_stays_text(self):
        manifest = self.measured.manifest
        text = "=1+\x1b[2J\x07"
        for key in ("title", "name", "tag", "reference", "libraries", "cache", "version"):
            manifest[key] = text
        manifest["gpu"]["name"] = manifest["cpu"]["name"] = text
        self.edit("run.json", lambda _: json.dumps(manifest))
        self.edit("rounds.csv", lambda rows: rows.replace(",ok,,", f",crashed,{text},", 1))
        report = self.report()
        self.assertIn("=1+ [2J", report.stdout)
        self.assertNotRegex(report.stdout + report.stderr, "[\x1b\x07]")
        row = self.measured.row(status="crashed")
        self.assertEqual((row["reason"][:2], row["machine"][:2]), ("'=", "'="))
