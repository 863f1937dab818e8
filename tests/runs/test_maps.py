"""Who wins over two axes: the answer, boundary.csv, refinement and the map."""

import re

from support.figures import HOSTILE, data_blocks, drawn, illegible, prose, texts
from support.planes import BALANCE, LINEAR, SMALL, STOPS, PlaneTest
from support.program import TALLY, Run

ISLAND = "1e-4 + 3e-3 * exp(-(pow(log(m / 256), 2) + pow(log(k / 256), 2)) / 4)"
# The CPU is four times slower once M passes 150, which no line through the spec's points shows.
STEP = f"{LINEAR} * (m > 150 ? 4 : 1)"


def findings(run: Run) -> str:
    return run.stdout.split("\nOn Scripted")[0]


def crossings(run: Run, along: str) -> dict[float, dict[str, str]]:
    """By the value on the other axis."""
    other = "param_K" if along != "K" else "param_M"
    rows = [row for row in run.table("boundary") if row["along"] == along and row["value"]]
    return {float(row[other]): row for row in rows}


class Answers(PlaneTest):
    def test_two_parameters_get_a_few_lines_and_a_table(self) -> None:
        run = self.measure(self.plane())
        self.assertLessEqual(len(findings(run).splitlines()), 8)
        for line in (
            "plane, over M and K: the best GPU case against the best CPU case",
            "K = 16: CPU wins at every M from 16 to 4,096",
            "K = 64 to 4,096: GPU wins from M = 1,560 (",
            "falling to M = 25 (",
            "along the boundary, M × K stays between",
            "at best 168× (168 to 168), at M = 4,096 and K = 4,096",
        ):
            self.assertIn(line, run.stdout)
        for along in "MK":
            self.assertEqual(list(crossings(run, along)), STOPS[1:])
            for other, row in crossings(run, along).items():
                self.assertEqual(row["verdict"], "wins-from")
                self.assert_near(row["value"], BALANCE / other, within=0.03)

    def test_the_size_is_an_axis(self) -> None:
        keys = {"sizes": [100, 1000, 10_000], "params": {"M": 1, "K": [20, 50, 200]}}
        run = self.measure(self.plane(f"n * {LINEAR}", **keys))
        self.assertIn("K = 20 to 200: GPU wins from size = 5.00k (", run.stdout)
        self.assert_near(crossings(run, "size")[200]["value"], 500)

    def test_an_axis_may_be_real_and_pass_zero(self) -> None:
        params = {"M": [-1, -0.5, 0, 0.5, 1], "K": [0.1, 0.2, 0.4]}
        run = self.measure(self.plane("1e-3 * exp(m - k)", params=params, sizes=7))
        for k, row in crossings(run, "M").items():
            self.assertTrue(float(row["value_lo"]) <= k + 1e-3 and k <= float(row["value_hi"]))
            self.assert_near(row["value"], k, within=0.2)
        self.assertEqual(len(crossings(run, "M")), 3)
        self.assertNotIn("M × K", run.stdout)

    def test_an_island_is_not_told_as_one_boundary(self) -> None:
        run = self.measure(self.plane(ISLAND))
        self.assertRegex(run.stdout, r"K = 256: GPU wins from M = \d+ .*, then CPU wins from M")
        self.assertIn("K = 4,096: CPU wins at every M", run.stdout)
        self.assertNotIn("M × K", run.stdout)

    def test_a_failed_point_is_not_won(self) -> None:
        gpu = "m == 1024 && k == 1024 ? -1e-3 : 1e-3"
        run = self.measure(
            self.plane(gpu=gpu, params=SMALL | {"M": STOPS[1:]}), status=1, plots=True
        )
        self.assertRegex(run.stdout, "K = 1,024: GPU wins .*, but not compared at M = 1,024")
        self.assertLessEqual({"failed", "no speedup"}, set(texts(run.folder, "map")))

    def test_a_mode_that_never_wins_says_what_would_repay_its_upload(self) -> None:
        params = {"item_ns": [0.2, 0.3, 0.4]}
        run = self.measure(TALLY | {"params": params, "advice": False})
        self.assertRegex(
            run.stdout, "ordinary memory; item_ns = 0.2 to 0.4: CPU wins at every size"
        )
        self.assertRegex(run.stdout, r"at 1M it pays if each upload is used \d+ times")

    def test_two_values_are_no_axis(self) -> None:
        run = self.measure(self.plane(params={"M": STOPS[:3], "K": [16, 64]}), plots=True)
        self.assertIn("M = 16, K = 16, size 256", run.stdout)
        self.assertNotIn("map", drawn(run.folder))
        self.assertFalse((run.folder / "boundary.csv").exists())

    def test_a_third_axis_gets_a_map_for_each_value(self) -> None:
        keys = {"sizes": [3, 30, 301], "params": {"M": [1, 10, 100], "K": [100, 1000]}}
        run = self.measure(self.plane(f"n * {LINEAR}", **keys))
        headings = re.findall(r"^plane, (.*), over size and M:", run.stdout, re.MULTILINE)
        self.assertEqual(headings, ["K = 100", "K = 1000"])


class Refinement(PlaneTest):
    def test_it_follows_the_boundary_and_finds_a_step(self) -> None:
        run = self.measure(self.plane(STEP, refine=True))
        added = [(float(row["param_M"]), float(row["param_K"])) for row in self.added(run)]
        self.assertLessEqual(set(STOPS), {k for _, k in added})
        for m, k in added:
            self.assertTrue(BALANCE / 8 < m * k < 2 * BALANCE, (m, k))
        for row in self.added(run):
            self.assertEqual(int(row["size"]), int(row["param_M"]) * int(row["param_K"]))
        coarse = crossings(self.measure(self.plane(STEP, params=SMALL)), "M")[256]
        fine = crossings(run, "M")[256]
        self.assertTrue(float(fine["value_lo"]) <= 151 <= float(fine["value_hi"]), fine)
        widths = [float(row["value_hi"]) / float(row["value_lo"]) for row in (fine, coarse)]
        self.assertLess(*widths)
        self.assertEqual(len(run.table("crossovers")), 2 * len(STOPS) ** 2)

    def test_in_a_race_the_points_beside_the_boundary_get_the_most_rounds(self) -> None:
        params = {"M": [16, 64, 256, 1024], "K": [256, 1024, 4096]}
        run = self.measure(self.plane(rounds="auto", params=params))
        rounds = [int(row["rounds"]) for row in run.rows(device="gpu", param_K=1024)]
        self.assertGreater(min(rounds[1:3]), max(rounds[0], rounds[3]), rounds)

    def test_a_stopped_run_resumes_to_the_same_boundary(self) -> None:
        run = self.measure(self.plane(refine=True, params=SMALL), "--budget", "1us", status=5)
        self.gpuexp("--resume", run.folder, "--no-plots")
        self.assertTrue(self.added(run))
        self.assert_near(crossings(run, "M")[256]["value"], BALANCE / 256)

    def test_it_keeps_to_where(self) -> None:
        run = self.measure(self.plane(refine=True, params=SMALL, where="mod(M, 16) == 0"))
        self.assertEqual({int(row["param_M"]) % 16 for row in self.added(run)}, {0})

    def test_a_parameter_that_leaves_the_work_as_it_is_gets_no_new_values(self) -> None:
        a_spec = self.plane(refine=True, params=SMALL, sizes=7)
        a_spec["workload"]["items"] = "n"
        run = self.measure(a_spec)
        self.assertTrue(crossings(run, "M"))
        self.assertEqual(self.added(run), [])

    def test_a_failure_at_an_added_value_does_not_fail_the_run(self) -> None:
        gpu = "((long)m & ((long)m - 1)) ? -1e-3 : 1e-3"
        run = self.measure(self.plane(gpu=gpu, params=SMALL, refine=True))
        self.assertIn("a case failed at a point that refinement added", run.stdout)


class Pictures(PlaneTest):
    def test_the_map(self) -> None:
        run = self.measure(self.plane(refine=True, title=HOSTILE), plots=True)
        blocks = data_blocks(run.folder, "map")
        cells = blocks["gpu/only, resident"]
        self.assertEqual(len(cells), len(STOPS) ** 2)
        for m, k, *_, speedup, _ in cells:
            self.assert_near(speedup, m * k / BALANCE)
        for m, k in blocks["gpu/only, resident: boundary"]:
            self.assert_near(m * k, BALANCE)
        self.assertEqual(len(blocks["gpu/only, resident: refined"]), len(self.added(run)))
        self.assertEqual(len(blocks["gpu/only, resident: intervals"]), 5)  # four rows and a column
        greys = [
            0.3 * (colour >> 16) + 0.59 * (colour >> 8 & 255) + 0.11 * (colour & 255)
            for colour in dict.fromkeys(cell[-1] for cell in sorted(cells, key=lambda c: c[-2]))
        ]
        self.assertGreater(min(b - a for a, b in zip(greys, greys[1:], strict=False)), 25)
        self.assertFalse((run.folder / "ran").exists())
        report = (run.folder / "report.md").read_text()
        self.assertLess(report.index("map.png"), report.index("speedup.png"))
        self.assertIn("K = 4096", prose(run.folder))  # a panel of lines, and no bars
        self.gpuexp("report", run.folder, "--set=plot.width=85mm", "--set=plot.panels.M=64")
        self.assertLessEqual({"M = 64", "K"}, set(texts(run.folder)))
        self.assertEqual(data_blocks(run.folder, "map"), blocks)
        for plot in drawn(run.folder):
            self.assertEqual(illegible(run.folder, plot), [], plot)
