"""The answer in a terminal: what is needed to decide, on one screen."""

import json
import re
import shutil

from support.own import LOOP, OwnTest, spec, variant
from support.program import SOURCE, ProgramTest, read_table


class StoredRuns(ProgramTest):
    def printed(self, name, *options):
        shutil.copytree(SOURCE / "results/reference" / name, self.folder / name, dirs_exist_ok=True)
        return self.gpuexp("report", "--no-plots", name, *options).stdout

    def test_the_main_experiment_fits_one_screen(self):
        lines = self.printed("histogram").splitlines()
        self.assertLessEqual(len(lines), 24)
        self.assertLessEqual(max(map(len, lines)), 100)
        for start in ("  resident  data starts on the GPU: GPU wins from ", "  best  ", "  advice"):
            self.assertEqual(sum(line.startswith(start) for line in lines), 2, start)
        self.assertEqual(sum("data starts in ordinary memory: CPU wins" in x for x in lines), 2)
        self.assertEqual(sum(" of its time at " in line for line in lines), 2)

    def test_the_rest_is_under_verbose_and_in_the_files(self):
        short, whole = self.printed("histogram"), self.printed("histogram", "--verbose")
        stored = json.loads((self.folder / "histogram/answer.json").read_text())["lines"]
        for line in stored:
            self.assertIn(line["text"], whole)
        for words in ("read ceiling", "Refinement added", "each upload is used", "95% intervals"):
            self.assertNotIn(words, short)
            self.assertIn(words, whole)
            self.assertIn(words, (self.folder / "histogram/report.md").read_text())

    def test_the_table_has_each_sides_best_time(self):
        printed = self.printed("histogram")
        self.assertRegex(printed, r"(?m)^Times +size +CPU +GPU resident +GPU pinned +GPU pageable$")
        cells = re.findall(r"([\d.]+) (µs|ms)", re.findall(r"(?m)^.* 1Gi  .*", printed)[0])
        rows = read_table(self.folder / "histogram/results.csv")
        rows = [row for row in rows if (row["size"], row["param_bins"]) == (str(2**30), "4")]
        for (number, unit), mode in zip(cells, ("", "resident", "pinned", "pageable"), strict=True):
            best_s = min(float(row["time_s"]) for row in rows if row["mode"] == mode)
            self.assert_near(number, best_s / {"µs": 1e-6, "ms": 1e-3}[unit], within=0.03)


class FreshRuns(OwnTest):
    def test_what_is_wrong_is_never_left_out_and_is_folded(self):
        self.write("bad.c", f"void twice(long n, const float *x, float *y) {{ {LOOP} y[0] = 9; }}")
        a_spec = spec(variant(), variant(source="bad.c", name="bad"))
        short, whole = (self.measure(a_spec, status=1, verbose=each) for each in (False, True))
        (wrong,) = {line for line in whole.stdout.splitlines() if line.startswith("  wrong: ")}
        self.assertGreater(len(wrong), 100)
        self.assertIn(" ".join(wrong.split()), " ".join(short.stdout.split()))
        self.assertLessEqual(max(map(len, short.stdout.splitlines()[:-1])), 100)
        self.assertIn("1 wrong", short.stdout)
