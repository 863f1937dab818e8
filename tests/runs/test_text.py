"""The user's text stays text on the terminal and in scripts, and a name stays in its folder."""

import json
import os
import shlex
from xml.etree import ElementTree

from support.own import TWICE, OwnTest, spec, variant
from support.program import SCRIPTED, TALLY, ProgramTest

NASTY = "a\x1b[2J\x07\x9b\r\nforged"
SHOWN = "a [2J    forged"
CONTROLS = "[\x00-\x09\x0b-\x1f\x7f-\x9f]"
LATIN_1 = os.fsdecode(b"caf\xe9")


class Terminal(OwnTest):
    def assert_shown(self, *arguments, status=0, shown=SHOWN, **settings):
        process = self.gpuexp(*arguments, status=status, **settings)
        self.assertIn(shown, process.stdout + process.stderr)
        self.assertNotRegex(process.stdout + process.stderr, CONTROLS)

    def test_in_errors(self):
        good = self.write_spec(TALLY)
        self.write(f"{NASTY}/x.yaml", "sizes: 0")
        for status, *arguments in (
            (2, NASTY),
            (2, "check", f"{NASTY}/x.yaml"),
            (2, "run", f"--{NASTY}"),
            (2, "list", NASTY),
            (2, "list", f"{NASTY}.so"),
            (2, "new", f"{NASTY}/x"),
            (2, "report", NASTY),
            (2, "compare", NASTY),
            (4, "merge", NASTY),
            (2, "--resume", NASTY),
            (2, good, "--resume", NASTY),
            (2, good, "--set", NASTY),
            (2, good, "-o", NASTY),
            (4, good, "-o", f"{good}/{NASTY}"),
        ):
            with self.subTest(arguments):
                self.assert_shown(*arguments, status=status)

    def test_in_answers_and_warnings(self):
        good = self.write_spec(json.dumps(TALLY | {"title": NASTY}))
        self.assert_shown(good, "-o", NASTY, "--tag", NASTY, "--no-plots")
        self.assert_shown(good, "-o", f"2{NASTY}", "--no-plots", "--budget", "1us", status=5)
        self.assert_shown("compare", NASTY, NASTY)
        self.assert_shown("new", f"{NASTY}/x")
        self.assert_shown("submit", good, "--dry-run", "--tag", "a\x1b[2J", shown="a [2J")

    def test_a_suggested_command_can_be_pasted(self):
        path, folder = self.write_spec(TALLY), "it's $(my) run"
        stopped = self.gpuexp(path, "-o", folder, "--no-plots", "--budget", "1us", status=5)
        self.measure(TALLY, "--shard", "1/2")
        merged = self.gpuexp("merge", "run1", "-o", f"{folder}2", "--no-plots", status=4)
        for output, words in (
            (stopped.stderr, ["--resume", folder]),
            (merged.stderr, ["--resume", f"{folder}2"]),
            (self.gpuexp("new", f"{folder}/x").stdout, [f"{folder}/x.yaml"]),
        ):
            self.assertEqual(shlex.split(output.rpartition("with: gpuexp ")[2]), words)

    def test_in_what_a_compiler_says(self):
        for directive, status in (("warning", 0), ("error", 2)):
            self.write("own.c", f'#line 1 "a\\033[2J"\n#{directive} mind\n{TWICE}')
            path = self.write_spec(spec(variant()))
            self.assert_shown(path, "--no-plots", status=status, shown="a [2J")

    def test_in_what_gnuplot_says(self):
        self.write("gnuplot", "#!/bin/sh\nprintf 'one\\033[2J\\ntwo' >&2\nexit 1\n")
        (self.folder / "gnuplot").chmod(0o755)
        shown = f"one [2J\ntwo\nThe tables are kept; redraw with: gpuexp report '{SHOWN}'\n"
        arguments = [self.write_spec(TALLY), "-o", NASTY]
        self.assert_shown(*arguments, env={"PATH": str(self.folder)}, status=4, shown=shown)


class Files(ProgramTest):
    environment = SCRIPTED

    def test_slurm_scripts_do_what_was_asked_and_no_more(self):
        words = "a 'b' \"$(touch ran)\" `touch ran`; touch ran #"
        home = self.folder / f"{words}\ntouch ran"
        home.mkdir()
        (home / f"{words}.yaml").write_text(json.dumps(TALLY))
        (self.folder / "sbatch").write_text("#!/bin/sh\necho 1\n")
        (self.folder / "sbatch").chmod(0o755)
        arguments = ["submit", f"{words}.yaml", "--tag", home.name, "--no-plots"]
        self.gpuexp(*arguments, cwd=home, env={"PATH": str(self.folder)})
        for name in ("shard.sh", "merge.sh"):
            (script,) = home.rglob(name)
            self.gpuexp(script, program="sh", env={"SLURM_ARRAY_TASK_ID": "1"})
        merged = json.loads((home / "results" / words / "latest/run.json").read_text())
        self.assertEqual((merged["name"], merged["tag"]), (words, home.name))
        self.assertEqual(list(self.folder.rglob("ran")), [])

    def test_a_reason_with_control_characters_leaves_well_formed_xml(self):
        old, new = self.measure(TALLY), self.measure(TALLY)
        rounds = new.folder / "rounds.csv"
        rounds.write_text(rounds.read_text().replace(",ok,,", ",crashed,]]></a>&\x1b,", 1))
        self.gpuexp("compare", old.folder, new.folder, status=3)
        failure = ElementTree.parse(new.folder / "compare.xml").find(".//failure")
        self.assertIn("]]></a>&", failure.get("message"))

    def test_no_cell_starts_a_formula(self):
        run = self.measure(TALLY)
        rounds = (run.folder / "rounds.csv").read_text()
        for reason in ("=1+1", "+A1", "-A1", "@SUM(A1)", "\t=1"):
            (run.folder / "rounds.csv").write_text(
                rounds.replace(",ok,,", f",crashed,{reason},", 1)
            )
            self.gpuexp("report", run.folder, "--no-plots")
            self.assertEqual(run.row(status="crashed")["reason"], f"'{reason}")

    def test_a_name_cannot_lead_outside_the_results(self):
        for name in ("../up", f"{self.folder}/up", "a/b", "..", ".", "a\nb"):
            path = self.write_spec(TALLY | {"name": name})
            for command in ("run", "submit"):
                self.assertIn("folder name", self.gpuexp(command, path, status=2).stderr)
        self.gpuexp(self.write_spec(TALLY, "...yaml"), status=2)
        self.assertCountEqual(os.listdir(self.folder), ["spec.yaml", "...yaml"])

    def test_nor_can_the_name_in_an_edited_shard(self):
        shard = self.measure(TALLY, "--shard", "1/1")
        (shard.folder / "run.json").write_text(json.dumps(shard.manifest | {"name": "../up"}))
        self.assertIn("name", self.gpuexp("merge", shard.folder, "--no-plots", status=2).stderr)
        self.assertFalse((self.folder / "up").exists())


class PathsThatAreNotUtf8(OwnTest):
    def test_a_suspect_is_measured_again_in_the_runs_own_folder(self):
        path = self.write_spec(TALLY | {"params": {"item_ns": 1000}})
        for night, status in ((1, 0), (2, 3)):
            arguments = [path, "-o", f"{LATIN_1}/{night}", "--compare", "--no-plots"]
            self.gpuexp(*arguments, env={"SCRIPTED_SLOWDOWN": str(night)}, status=status)
        self.assertTrue((self.folder / LATIN_1 / "2/confirm/rounds.csv").exists())

    def test_new_does_not_overwrite(self):
        self.write(f"{LATIN_1}/x.c", "mine")
        self.assertIn("never overwrites", self.gpuexp("new", f"{LATIN_1}/x", status=2).stderr)

    def test_own_code_and_submit_name_the_cause(self):
        self.write(f"{LATIN_1}/own.c", TWICE)
        for arguments in (
            ["check", self.write_spec(spec(variant()), f"{LATIN_1}/own.yaml")],
            [self.write_spec(spec(variant())), "-o", f"{LATIN_1}/run"],
            ["submit", self.write_spec(TALLY, f"{LATIN_1}/tally.yaml"), "--dry-run"],
        ):
            self.assertIn("UTF-8", self.gpuexp(*arguments, status=2).stderr)
