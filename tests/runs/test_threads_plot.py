"""The plot of speedup against threads."""

import os
import re

from support.figures import data_blocks, drawn, placed_texts, prose, texts
from support.program import MODULES, SCRIPTED, ProgramTest

COUNTS = [1, 2, 4, 8]
AMDAHL = {
    "workload": str(MODULES / "amdahl.so"),
    "sizes": [100_000, 10_000_000],
    "cpu": {"threads": COUNTS},
    "gpu": "none",
    "rounds": 2,
    "warmup": 1,
    "repetitions": 1,
    "refine": False,
}
RACE = {
    "workload": str(MODULES / "knobs.so"),
    "sizes": {"from": "8Ki", "to": "512Ki", "times": 4},
    "gpu": {"modes": "resident"},
    "warmup": 1,
    "repetitions": 1,
}


def speedup(size, threads, over=1, item_ns=1):
    """A call has 100 µs that no thread shares."""
    return (100_000 + item_ns * size / over) / (100_000 + item_ns * size / threads)


class ThreadsPlot(ProgramTest):
    environment = SCRIPTED | {
        "LD_PRELOAD": str(MODULES / "cores.so"),
        "SCRIPTED_CORES": "8",
        "ASAN_OPTIONS": os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0",
    }

    def plot(self, spec, **settings):
        return self.measure({"plot": {"formats": "svg"}} | spec, plots=True, **settings)

    def lines(self, run):
        return data_blocks(run.folder, "threads")

    def assert_line(self, points, expected):
        self.assertEqual([point[0] for point in points], list(expected))
        for point, value in zip(points, expected.values(), strict=True):
            self.assert_near(point[1], value, within=1e-3)

    def test_each_threaded_variant_is_set_against_itself(self):
        run = self.plot(AMDAHL)
        lines = self.lines(run)
        for variant, item_ns in (("fast", 1), ("slow", 3)):
            self.assert_line(lines.pop(f"cpu/{variant}: ideal"), {1: 1, 8: 8})
            for name, size in (("100k", 1e5), ("10M", 1e7)):
                expected = {count: speedup(size, count, item_ns=item_ns) for count in COUNTS}
                self.assert_line(lines.pop(f"cpu/{variant}: size {name}"), expected)
        self.assertEqual(lines, {})
        self.assertLessEqual({"threads", "ideal", "size 10M"}, set(texts(run.folder, "threads")))
        self.assertIn("speedup over itself on 1 thread", prose(run.folder, "threads"))
        self.assertIn(
            "![Speedup against threads](threads.svg)", (run.folder / "report.md").read_text()
        )
        self.assertIn("Speedup against threads", (run.folder / "report.html").read_text())

    def test_the_intervals_are_those_of_any_speedup(self):
        spec = {
            "params": {"noise": 0.1},
            "rounds": 4,
            "cpu": {"threads": COUNTS, "variants": "fast"},
        }
        run = self.plot(AMDAHL | spec)
        for threads, *figures, _ in self.lines(run)["cpu/fast: size 10M"][1:]:
            row = run.row(size=10_000_000, variant="fast", threads=int(threads))
            self.assertGreater(figures[2], 1.02 * figures[1])
            for column, figure in zip(
                ("speedup", "speedup_lo", "speedup_hi"), figures, strict=True
            ):
                self.assert_near(row[column], figure, within=1e-5)

    def test_the_fewest_threads_need_not_be_one(self):
        run = self.plot(AMDAHL | {"cpu": {"threads": [2, 3, 6]}})
        lines = self.lines(run)
        self.assert_line(lines["cpu/fast: size 10M"], {n: speedup(1e7, n, 2) for n in (2, 3, 6)})
        self.assert_line(lines["cpu/fast: ideal"], {2: 1, 6: 3})
        self.assertIn("on 2 threads", prose(run.folder, "threads"))
        ticks = {words for words in texts(run.folder, "threads") if re.fullmatch(r"[\d.]+", words)}
        self.assertEqual(ticks, {"2", "3", "6"})

    def test_panels_say_their_fewest_threads_where_those_differ(self):
        run = self.plot(AMDAHL | {"params": {"declines": 1}})
        lines = self.lines(run)
        self.assert_line(lines["cpu/fast, over 2 threads: ideal"], {2: 1, 8: 4})
        self.assert_line(lines["cpu/slow, over 1 thread: ideal"], {1: 1, 8: 8})
        self.assertIn("on its fewest threads", prose(run.folder, "threads"))

    def test_failed_and_skipped_cases_have_no_point(self):
        run = self.plot(AMDAHL | {"params": {"fails_on": 8, "declines": 2}}, status=1)
        lines = self.lines(run)
        self.assert_line(lines["cpu/fast: size 10M"], {1: 1, 4: speedup(1e7, 4)})
        self.assert_line(lines["cpu/fast: ideal"], {1: 1, 4: 4})
        self.assertIn("4 failed cases are not drawn", prose(run.folder, "threads"))

    def test_a_size_without_the_fewest_threads_has_no_line(self):
        run = self.plot(AMDAHL | {"where": "threads > 1 || size < 1000000"})
        self.assertEqual({name.split(": ")[1] for name in self.lines(run)}, {"ideal", "size 100k"})
        self.assertIn("A size with no time on 1 thread has no line", prose(run.folder, "threads"))

    def test_a_few_sizes_are_shown_with_each_panels_largest(self):
        cpu = {"threads": [1, 2, 4], "variants": ["fast", {"name": "slow", "max_size": "32Ki"}]}
        run = self.plot(AMDAHL | {"sizes": {"from": "1Ki", "to": "512Ki", "times": 2}, "cpu": cpu})
        shown = [name for name in self.lines(run) if "size" in name]
        self.assertEqual(
            shown,
            [f"cpu/fast: size {size}Ki" for size in (512, 64, 32, 8, 1)]
            + [f"cpu/slow: size {size}Ki" for size in (32, 8, 1)],
        )

    def test_at_one_size_each_parameter_value_has_a_panel(self):
        cpu = {"threads": [1, 2, 4], "variants": "fast"}
        spec = {"sizes": 100_000, "params": {"fails_on": list(range(11, 31))}, "cpu": cpu}
        run = self.plot(AMDAHL | spec)
        shown = [name for name in self.lines(run) if "size" in name]
        self.assertEqual(shown, [f"fails_on = {n}: cpu/fast: size 100k" for n in range(11, 29)])
        self.assertIn("No room for 2 more", prose(run.folder, "threads"))

    def test_two_counts_are_too_few_even_beside_a_serial_variant(self):
        run = self.plot(AMDAHL | {"cpu": {"threads": [2, 4]}})
        self.assertEqual({row["threads"] for row in run.rows()}, {"1", "2", "4"})
        self.assertEqual(drawn(run.folder), {"speedup", "time"})

    def test_the_counts_that_a_race_adds_do_not_make_a_plot(self):
        run = self.plot(RACE)
        self.assertEqual({int(row["threads"]) for row in run.rows(device="cpu")}, set(COUNTS))
        self.assertNotIn("threads", drawn(run.folder))
        self.gpuexp("report", run.folder)
        self.assertNotIn("threads", drawn(run.folder))

    def test_a_race_over_given_counts_is_drawn_without_its_refined_sizes(self):
        run = self.plot(RACE | {"cpu": {"threads": COUNTS}})
        lines = self.lines(run)
        self.assertTrue([row for row in run.rows() if "refined" in row["flags"]])
        sizes = [f"cpu/team: size {size}Ki" for size in (512, 128, 32, 8)]
        self.assertEqual(list(lines), ["cpu/team: ideal", *sizes])
        expected = {n: (8192 + 20_000) / (8192 / n + 20_000 * n) for n in COUNTS}
        self.assert_line(lines["cpu/team: size 8Ki"], expected)

    def test_a_small_size_that_threads_ruin_does_not_flatten_the_others(self):
        cpu = {"threads": [1, 2, 32]}
        run = self.plot(RACE | {"sizes": [10, "8Mi"], "cpu": cpu, "gpu": "none", "rounds": 2})
        self.assert_near(self.lines(run)["cpu/team: size 10"][-1][1], 1 / 32)
        low = re.search(r"  set yrange \[(.*?):", (run.folder / "threads.gp").read_text())[1]
        self.assertTrue(0.07 < float(low) < 0.1, low)
        self.assertIn("under 0.1× are cut off", prose(run.folder, "threads"))
        self.assertIn("Beyond 8 threads, there are more", prose(run.folder, "threads"))
        self.gpuexp("report", run.folder, "--set", "plot.y_range.threads=[0.01, auto]")
        self.assertIn("0.01×", texts(run.folder, "threads"))
        self.assertNotIn("cut off", prose(run.folder, "threads"))

    def test_first_calls_have_panels_of_their_own(self):
        gpu = {"modes": ["resident", "first-call"]}
        spec = {"sizes": "1Mi", "cpu": {"threads": [1, 2, 4]}, "gpu": gpu, "rounds": 2}
        ideals = [name for name in self.lines(self.plot(RACE | spec)) if "ideal" in name]
        self.assertEqual(ideals, ["cpu/team: ideal", "cpu/team, first call: ideal"])

    def test_report_restyles_it_by_its_own_keys(self):
        folder = self.measure(AMDAHL).folder
        plot = (
            "plot={formats: [svg, pdf], width: 85mm, x_label: keys, x_range: [1k, 1G],"
            "y_label: {speedup: other, threads: gain}, y_range: {threads: [0.1, 100]}}"
        )
        self.gpuexp("report", folder, "--set", plot)
        placed = {text.words: text for text in placed_texts(folder, "threads")}
        self.assertLessEqual({"gain", "0.1×", "100×", "threads", "8"}, set(placed))
        self.assertEqual(placed["cpu/fast"].x, placed["cpu/slow"].x)
        suffixes = {path.suffix for path in folder.glob("threads.*")}
        self.assertEqual(suffixes, {".svg", ".pdf", ".gp", ".dat"})

    def test_series_choose_its_variants(self):
        run = self.plot(AMDAHL | {"plot": {"formats": "svg", "series": "cpu/slow"}})
        self.assertEqual({name.split(":")[0] for name in self.lines(run)}, {"cpu/slow"})
        self.gpuexp("report", run.folder, "--set", "plot.series=cpu/serial")
        self.assertEqual(list(run.folder.glob("threads.*")), [])
