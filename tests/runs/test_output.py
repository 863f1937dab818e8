"""The command line, the answer, progress and the plots."""

import os
import pty
import subprocess
from xml.etree import ElementTree

from support.program import MODULES, PROGRAM, SCRIPTED, ProgramTest

TALLY = {
    "workload": str(MODULES / "tally.so"),
    "sizes": [100, 10_000, 1_000_000],
    "params": {"item_ns": 0.5},
    "cpu": {"threads": 1},
    "rounds": 2,
}


def svg_texts(run):
    root = ElementTree.parse(run.folder / "speedup.svg").getroot()
    return ["".join(text.itertext()).strip() for text in root.findall(".//{*}text")]


class Output(ProgramTest):
    environment = SCRIPTED

    def test_help_version_and_mistakes(self):
        self.assertIn("gpuexp check", self.gpuexp("--help").stdout)
        self.assertRegex(self.gpuexp("--version").stdout, r"^gpuexp \d+\.\d+\.\d+\n$")
        self.assertRegex(self.gpuexp("run", "--help").stdout, r"(?s)--require-gpu.*gpu\.modes")
        self.assertIn('did you mean "check"?', self.gpuexp("chekc", status=2).stderr)
        self.assertIn("--fast", self.gpuexp("run", "--fast", "a.yaml", status=2).stderr)
        self.assertIn("name a spec", self.gpuexp("run", status=2).stderr)
        self.assertIn("gone.yaml: cannot read it", self.gpuexp("gone.yaml", status=2).stderr)
        self.assertIn("Usage", self.gpuexp(status=2).stderr)

    def test_list(self):
        self.assertIn("histogram", self.gpuexp("list").stdout)
        self.assertRegex(self.gpuexp("list", "histogram").stdout, r"(?s)bins .*cpu/tuned")
        self.assertIn("unknown workload", self.gpuexp("list", "nothing", status=2).stderr)

    def test_the_answer(self):
        against = " against 500 µs by cpu/good, 1 thread"
        lines = [" ".join(line.split()) for line in self.measure(TALLY).stdout.splitlines()]
        self.assertEqual(
            lines[:8],
            [
                "tally: the best GPU case against the best CPU case",
                "resident CPU wins from 100 to 10k, GPU wins at 1M",
                "33.3× (33.3 to 33.3) at 1M: 15.0 µs by gpu/good" + against,
                "pinned CPU wins from 100 to 10k, GPU wins at 1M",
                "5.49× (5.49 to 5.49) at 1M: 91.0 µs by gpu/good" + against,
                "pageable CPU wins at every size",
                "0.617× (0.617 to 0.617) at 1M: 811 µs by gpu/good" + against,
                "pays there from 2 calls on one upload",
            ],
        )

    def test_one_round_gives_no_verdict(self):
        stdout = self.measure(TALLY | {"rounds": 1}, plots=True).stdout
        self.assertNotIn("wins", stdout)
        self.assertIn("no verdict from one round", stdout)

    def test_sizes_beyond_the_baseline_are_named(self):
        cpu = {"variants": [{"name": "twice", "max_size": 100}, "good"], "threads": 1}
        run = self.measure(TALLY | {"cpu": cpu, "gpu": "none"})
        self.assertIn("500 µs at 1M, where there is no baseline", run.stdout)

    def test_a_gpu_variant_that_stops_early_is_named(self):
        gpu = {"variants": ["good", {"name": "twice", "max_size": 100}], "modes": "resident"}
        self.assertIn("gpu/twice stops at 100: 10.0 µs", self.measure(TALLY | {"gpu": gpu}).stdout)

    def test_a_side_that_where_empties_is_named(self):
        run = self.measure(TALLY | {"gpu": {"block": 64}, "where": "block > 64"})
        self.assertIn("where leaves no gpu case", run.stderr)

    def test_an_answer_that_cannot_be_written_is_an_error(self):
        to_full_disk = ["sh", "-c", '"$@" >/dev/full', "sh"]
        self.assertIn("standard output", self.measure(TALLY, prefix=to_full_disk, status=4).stderr)

    def test_a_narrow_range_of_sizes_has_ticks_and_a_long_title_wraps(self):
        run = self.measure(TALLY | {"sizes": [1000, 64_000], "title": "word " * 40}, plots=True)
        self.assertLessEqual(
            {"2k", "5k", "20k", "50k", ("word " * 15).strip()}, set(svg_texts(run))
        )

    def test_quick_skips_long_calls(self):
        spec = TALLY | {"sizes": [1000, 2000, 100_000], "params": {"item_ns": 1000}}
        run = self.measure(spec, "--quick")
        self.assertIn("past the skip_above of 20.0 ms", run.row(status="skipped")["reason"])

    def test_progress_in_a_log(self):
        self.assertRegex(
            self.measure(TALLY).stderr, r"^round 1 of 2, [\w ]+\nround 2 of 2, about \d+ s left\n$"
        )
        self.assertEqual(self.measure(TALLY, "--quiet").stderr, "")

    def test_progress_on_a_terminal(self):
        ours, theirs = pty.openpty()
        command = [PROGRAM, self.write_spec(TALLY), "--no-plots"]
        environment = os.environ | SCRIPTED | {"TERM": "xterm"}
        subprocess.run(
            command,
            cwd=self.folder,
            env=environment,
            stdout=subprocess.DEVNULL,
            stderr=theirs,
            check=True,
        )
        shown = os.read(ours, 65536).decode()
        os.close(ours)
        os.close(theirs)
        self.assertRegex(shown, r"\r\x1b\[K\[#+\.+\] round 2 of 2, about \d+ s left")
        self.assertNotIn("\n", shown)

    def test_the_plot_has_its_panels_series_and_axes(self):
        run = self.measure(TALLY | {"params": {"item_ns": [1, 10]}}, plots=True)
        expected = {"item_ns = 1", "item_ns = 10", "gpu/good, pinned", "1×", "10k", "size"}
        self.assertLessEqual(expected | {"speedup over the best CPU case"}, set(svg_texts(run)))
        self.assertEqual((run.folder / "speedup.png").read_bytes()[:4], b"\x89PNG")

    def test_one_size_is_drawn_as_bars(self):
        run = self.measure(TALLY | {"sizes": 1_000_000}, plots=True)
        self.assertIn("33.3×, 15.0 µs", svg_texts(run))

    def test_a_block_sweep_at_one_size_shows_every_block(self):
        gpu = {"block": [64, 128], "modes": "resident"}
        run = self.measure(TALLY | {"sizes": 1_000_000, "cpu": "none", "gpu": gpu}, plots=True)
        self.assertIn("gpu/good, resident, block 64", svg_texts(run))
        self.assertRegex(
            run.stdout, r"block 64 +25.0 µs +0.600×.*\n.*block 128 +15.0 µs +the baseline"
        )

    def test_a_lone_baseline_is_still_drawn(self):
        self.assertIn(
            "cpu/good, 1 thread", svg_texts(self.measure(TALLY | {"gpu": "none"}, plots=True))
        )

    def test_a_title_stays_text(self):
        title = "'a_b^c' \"`touch ran`\" @x {&<é>} # \\'; system 'touch ran'"
        for sizes in (100, [100, 200]):
            run = self.measure(
                TALLY | {"title": title + "\n!touch ran", "sizes": sizes}, plots=True
            )
            self.assertIn(title + " !touch ran", " ".join(svg_texts(run)))
            self.assertFalse((run.folder / "ran").exists())

    def test_the_tables_outlive_a_failing_gnuplot(self):
        (self.folder / "gnuplot").write_text("#!/bin/sh\necho no terminal >&2\nexit 1\n")
        (self.folder / "gnuplot").chmod(0o755)
        run = self.measure(TALLY, plots=True, env={"PATH": str(self.folder)}, status=4)
        self.assertRegex(run.stderr, r"no terminal\n.*redraw with: gpuexp report")
        self.assert_all_ok(run)
