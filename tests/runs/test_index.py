"""One page for a folder of experiments, and a comparison in a run's own report."""

import re
from urllib.parse import unquote

from support.gate import write_tally
from support.program import SCRIPTED, TALLY, ProgramTest

SPEC = TALLY | {"workload": "./tally.so", "gpu": {"modes": "resident"}, "advice": False}
ODD = SPEC | {"name": "a #1 <b>", "title": "<script>alert(1)</script>"}


class Index(ProgramTest):
    environment = SCRIPTED

    def test_verdicts_crossovers_trends_and_links(self):
        for factor, status in ((1, 0), (1, 0), (3, 3)):
            write_tally(self.folder, factor)
            self.gpuexp(self.write_spec(SPEC, "nightly.yaml"), "--compare", status=status)
        self.gpuexp(self.write_spec(ODD), "--no-plots")
        self.assertIn("of 2 experiments", self.gpuexp("report", "-v", "results/").stdout)
        page = (self.folder / "results/index.html").read_text()
        for text in ("regressed", "not compared", "GPU wins from", "&lt;script&gt;alert"):
            self.assertIn(text, page)
        self.assertNotIn("<script>alert", page)
        self.assertEqual(page.count('class="lead">Against the best CPU case, the GPU is'), 2)
        self.assertEqual(page.count('alt="Speedup"'), 1)
        self.assertRegex(page, r"<dd>[\d.]+× .* at 1M: .* by gpu/good against")
        links = {
            self.folder / "results" / unquote(each) for each in re.findall(r'<a href="(.*?)"', page)
        }
        newest = [
            self.folder / "results" / name / "latest/report.html"
            for name in ("nightly", ODD["name"])
        ]
        self.assertEqual({each.resolve() for each in links}, {each.resolve() for each in newest})
        report = newest[0].read_text()
        self.assertIn("1 case regressed", report)
        for html in (page, report):
            self.assertIn("Time by date", html)

    def test_a_damaged_experiment_is_named_and_costs_no_other(self):
        write_tally(self.folder)
        for name in "ab":
            self.gpuexp(self.write_spec(SPEC, f"{name}.yaml"), "--no-plots")
        (self.folder / "results/a/latest/rounds.csv").write_text("damaged\n")
        process = self.gpuexp("report", "results")
        self.assertIn("that experiment is left out", process.stderr)
        self.assertIn("of 1 experiment,", process.stdout)
