"""What the plots show."""

import re
import subprocess

from support.figures import (
    HOSTILE,
    data_blocks,
    drawn,
    illegible,
    placed_texts,
    prose,
    stored_run,
    texts,
)
from support.program import SCRIPTED, TALLY, ProgramTest

TWO_VARIANTS = {"gpu": {"variants": ["good", "twice"]}}
CROSSING = TALLY | {"sizes": {"from": "1Ki", "to": "256Ki", "times": 4}, "params": {"item_ns": 1}}


class Units(ProgramTest):
    environment = SCRIPTED

    def test_the_words_and_the_plot_write_sizes_alike(self):
        for sizes, item_ns, first, crossing in (
            ([1024, 32768, 2**20], 0.5, "1Ki", r"\d\d\.\dKi"),
            ([1024, 4096, 16384], 5, "1,024", r"\d,\d\d0"),
            ([1000, 10**4, 10**6], 0.5, "1k", r"\d\d\.\dk"),
        ):
            keys = {"sizes": sizes, "params": {"item_ns": item_ns}, "advice": False}
            run = self.measure(TALLY | keys | {"plot": {"formats": "svg"}}, plots=True)
            said = re.search(rf"on the GPU: GPU wins from ({crossing}) ", run.stdout)
            self.assertTrue(said, run.stdout)
            self.assertIn(f"wins from {said[1]} (", prose(run.folder))
            self.assertIn(
                f"{said[1]} (", (run.folder / "report.md").read_text().split("## Cross")[1]
            )
            self.assertRegex(run.stdout, rf" (at|from) {first}\b")
            self.assertIn(first, texts(run.folder))


class PlotTest(ProgramTest):
    environment = SCRIPTED

    def plot(self, spec, **settings):
        return self.measure({"plot": {"formats": "svg"}} | spec, plots=True, **settings)

    def assert_shows(self, run, plot, *expected):
        self.assertLessEqual(set(expected), set(texts(run.folder, plot)))


class Lines(PlotTest):
    def test_the_plots_have_their_panels_series_and_axes(self):
        run = self.measure(TALLY | {"params": {"item_ns": [1, 10]}}, plots=True)
        shared = ["item_ns = 1", "item_ns = 10", "gpu/good, pinned", "10k", "size"]
        self.assert_shows(run, "speedup", *shared, "1×", "speedup over the best CPU case")
        self.assert_shows(run, "time", *shared, "10 µs", "cpu/good, 1 thread")
        self.assert_shows(run, "throughput", *shared, "10 GB/s")
        self.assertEqual(
            drawn(run.folder), {"speedup", "time", "throughput", "breakdown", "timeline"}
        )
        self.assertEqual((run.folder / "speedup.png").read_bytes()[:4], b"\x89PNG")

    def test_the_points_are_those_of_the_results(self):
        run = self.plot(TALLY)
        columns = {"speedup": "speedup", "time": "time_s", "throughput": "bytes_per_s"}
        for plot, column in columns.items():
            points = data_blocks(run.folder, plot)["gpu/good, pinned"]
            self.assertEqual([point[0] for point in points], TALLY["sizes"])
            for point, row in zip(points, run.rows(mode="pinned"), strict=True):
                self.assert_near(row[column], point[1], within=1e-5)

    def test_crossovers_differ_in_more_than_colour(self):
        script = (self.plot(CROSSING).folder / "speedup.gp").read_text()
        markers = re.findall(r"keyentry .* pointtype (\S+) .* title .*wins from", script)
        dashes = re.findall(r"set arrow .* dashtype (\d)", script)
        self.assertGreater(len(markers), 1)
        self.assertEqual([len(set(markers)), len(set(dashes))], [len(markers)] * 2)

    def test_only_a_plot_with_intervals_mentions_them(self):
        run = self.plot(TALLY | {"gpu": {"block": [64, 128]}})
        silent = {plot for plot in drawn(run.folder) if "interval" not in prose(run.folder, plot)}
        self.assertEqual(silent, {"breakdown", "launch", "timeline"})

    def test_a_narrow_range_of_sizes_still_has_ticks(self):
        self.assert_shows(self.plot(TALLY | {"sizes": [1000, 64_000]}), "speedup", "2k", "50k")
        self.assert_shows(self.plot(TALLY | {"sizes": [1000, 1500]}), "speedup", "1.2k")

    def test_by_default_a_mode_is_one_curve(self):
        run = self.plot(TALLY | TWO_VARIANTS)
        expected = {f"best GPU, {mode}" for mode in ("resident", "pinned", "pageable")}
        self.assertEqual(set(data_blocks(run.folder, "speedup")), expected)

    def test_a_variant_that_stops_early_is_shown_too(self):
        gpu = {"variants": ["good", {"name": "twice", "max_size": 10_000}], "modes": "resident"}
        run = self.plot(TALLY | {"gpu": gpu})
        self.assert_shows(run, "speedup", "best GPU, resident", "gpu/twice, resident")

    def test_each_crossover_has_a_label_in_the_axis_units_clear_of_the_curves(self):
        decimal = {"sizes": {"from": "1k", "to": "100k", "times": 10}}
        for spec, prefix, factor in ((CROSSING, "Ki", 1024), (CROSSING | decimal, "k", 1000)):
            run = self.plot(spec)
            sizes = [float(r["size"]) for r in run.table("crossovers") if r["variant"] == "best"]
            placed = placed_texts(run.folder)
            pattern = rf"gpu/good, \w+: wins from ([\d.]+){prefix} \(\S+{prefix}–\S+{prefix}\)"
            labels = [text for text in placed if re.fullmatch(pattern, text.words)]
            self.assertEqual(len(sizes), 3)
            highest_tick = min(text.y for text in placed if text.words.endswith("×"))
            for size, label in zip(sorted(sizes), labels, strict=True):
                self.assert_near(factor * float(re.fullmatch(pattern, label.words)[1]), size)
                self.assertLess(label.y, highest_tick)
            self.assertEqual(illegible(run.folder, "speedup"), [])
            # The only markers are those of the data, and one for each series in the key and label.
            points = sum(map(len, data_blocks(run.folder, "speedup").values()))
            markers = (run.folder / "speedup.svg").read_text().split("</defs>")[1].count("#gpPt")
            self.assertEqual(markers, points + 3 + len(labels))

    def test_refined_sizes_have_a_marker_of_their_own_and_are_not_in_the_breakdown(self):
        run = self.plot(CROSSING | {"refine": True, "rounds": 3})
        rows = run.rows(mode="resident")
        refined = {float(row["size"]) for row in rows if "refined" in row["flags"]}
        points = data_blocks(run.folder, "speedup")["gpu/good, resident"]
        self.assertTrue(refined)
        self.assertEqual({point[0] for point in points if point[4] == 2}, refined)
        self.assert_shows(run, "speedup", "refined size")
        scales = re.findall(r"#gpPt.*?scale\((.*?)\)", (run.folder / "speedup.svg").read_text())
        added = [row for row in run.rows(device="gpu") if "refined" in row["flags"]]
        self.assertEqual(scales.count(min(scales, key=float)), len(added) + 1)
        stack = data_blocks(run.folder, "breakdown")["gpu/good, resident"]
        self.assertEqual(len(stack), len(rows) - len(refined))

    def test_first_calls_have_a_panel_of_their_own(self):
        run = self.plot(TALLY | {"gpu": {"modes": ["resident", "first-call"]}})
        self.assert_shows(run, "speedup", "warm calls", "first call")
        self.assert_shows(run, "breakdown", "context", "allocation")

    def test_the_ceilings_are_those_that_were_measured(self):
        run = self.plot(TALLY)
        level = run.manifest["ceilings"]["gpu_read_bytes_per_s"]
        script = (run.folder / "throughput.gp").read_text()
        levels = [float(n) for n in re.findall(r"(\S+e\+\d+) with lines", script)]
        self.assertIn(level, levels)
        self.assert_shows(run, "throughput", "GPU read ceiling")

    def test_a_numeric_parameter_at_one_size_is_the_axis(self):
        run = self.plot(TALLY | {"sizes": 1000, "params": {"item_ns": [100, 1, 10]}})
        self.assert_shows(run, "speedup", "item_ns", "10")
        points = data_blocks(run.folder, "time")["cpu/good, 1 thread"]
        self.assertEqual([point[0] for point in points], [1, 10, 100])

    def test_a_lone_baseline_is_still_drawn(self):
        self.assert_shows(self.plot(TALLY | {"gpu": "none"}), "speedup", "cpu/good, 1 thread")

    def test_the_caption_counts_what_has_no_room(self):
        params = {"item_ns": list(range(1, 21))}
        spec = TALLY | {"sizes": [10, 20], "params": params, "gpu": {"modes": "resident"}}
        self.assertIn("No room for 2 more series", prose(self.plot(spec).folder))


class Others(PlotTest):
    def test_one_point_is_drawn_as_bars(self):
        run = self.plot(TALLY | {"sizes": 1_000_000})
        self.assert_shows(run, "speedup", "33.3×, 15.0 µs", "baseline, 500 µs")
        self.assert_shows(run, "throughput", "GPU read ceiling")

    def test_a_block_sweep_at_one_size_shows_every_block(self):
        gpu = {"block": [64, 128], "modes": "resident"}
        run = self.plot(TALLY | {"sizes": 1_000_000, "cpu": "none", "gpu": gpu})
        self.assert_shows(run, "speedup", "gpu/good, resident, block 64")

    def test_the_breakdown_has_the_shares_and_the_time(self):
        run = self.plot(TALLY)
        row = run.row(size=1_000_000, mode="pinned")
        seconds, *shares = data_blocks(run.folder, "breakdown")["gpu/good, pinned"][-1]
        self.assert_near(row["time_s"], seconds, within=1e-5)
        for part, share in zip(
            ("upload", "launch", "kernel", "download"), shares[4:8], strict=True
        ):
            self.assertAlmostEqual(float(row[f"{part}_s"]) / seconds, share, places=4)
        self.assert_shows(run, "breakdown", "upload", "1M", "15.0 µs")

    def test_the_heat_map_ranks_as_the_results_do(self):
        gpu = {"block": [64, 128], "grid": [1, "ceil(size / block)"], "modes": "resident"}
        run = self.plot(TALLY | {"sizes": [1000, 100_000], "gpu": gpu})
        self.assert_shows(run, "launch", "64", "ceil(size/block)", "block", "grid")
        cells = data_blocks(run.folder, "launch")["gpu/good, resident, size 100k"]
        rows = run.rows(size=100_000, device="gpu")
        ranks = [["", "best", "tied", "slower"][int(cell[5])] for cell in cells]
        self.assertEqual(ranks, [row["launch_rank"] for row in rows])
        for cell, row in zip(cells, rows, strict=True):
            self.assert_near(row["time_s"], cell[2], within=1e-5)

    def test_a_sweep_of_blocks_alone_is_mapped_against_size(self):
        run = self.plot(TALLY | {"gpu": {"block": [64, 128]}})
        (cells,) = data_blocks(run.folder, "launch").values()
        self.assertEqual(len(cells), 2 * 3)
        self.assert_shows(run, "launch", "block", "size", "10k")

    def test_the_map_has_the_variants_own_block(self):
        run = self.plot(TALLY | {"gpu": {"block": ["auto", 64]}})
        (cells,) = data_blocks(run.folder, "launch").values()
        self.assertEqual([(cell[0], cell[5]) for cell in cells], [(0, 1), (1, 3)] * 3)
        self.assert_shows(run, "launch", "auto", "64")

    def test_at_one_size_blocks_are_mapped_against_the_parameter(self):
        gpu = {"block": [64, 128, 256], "grid": "ceil(size / block)", "modes": "resident"}
        spec = {"sizes": 1_000_000, "params": {"item_ns": [1, 3]}, "gpu": gpu}
        run = self.plot(TALLY | spec | {"where": "block * item_ns < 500"})
        cells = data_blocks(run.folder, "launch")["gpu/good, resident"]
        self.assertEqual([cell[:2] for cell in cells], [[0, 0], [1, 0], [2, 0], [0, 1], [1, 1]])
        self.assertEqual([round(cell[3], 2) for cell in cells], [2, 1, 1, 2.5, 1])
        self.assert_shows(run, "launch", "item_ns", "1", "3", "20.0 µs", "40.0 µs", "no time")
        self.assertNotIn("ceil", prose(run.folder, "launch"))
        self.assertIn("Each point has its best launch", prose(run.folder))

    def test_a_breakdown_of_bars_is_one_column(self):
        params = {"item_ns": [1, 2], "slow_factor": [2, 3]}
        run = self.plot(
            TALLY | TWO_VARIANTS | {"sizes": 1000, "params": params, "baseline": "cpu/good"}
        )
        titles = [t for t in placed_texts(run.folder, "breakdown") if "item_ns =" in t.words]
        self.assertEqual((len(titles), len({title.x for title in titles})), (4, 1))


class Files(PlotTest):
    def test_the_users_text_stays_text(self):
        words = HOSTILE + "\n!touch ran"
        plot = {"formats": "svg", "width": "400mm", "x_label": "x" + words, "y_label": "y" + words}
        plot |= {"caption": "c" + words, "size_unit": "u" + words}
        plot |= {"rename": {"gpu/good": "r" + words, "cpu/good": "%s%n"}}
        for sizes, prefixes in ((100, "tycr"), ([100, 200], "txycur")):
            run = self.plot(TALLY | {"title": "t" + words, "sizes": sizes, "plot": plot})
            for prefix in prefixes:
                self.assertIn(f"{prefix}{HOSTILE} !touch ran", prose(run.folder))
            self.assertIn("%s%n, 1 thread", texts(run.folder, "time"))
            self.assertEqual(list(self.folder.rglob("ran")), [])

    def test_what_xml_forbids_leaves_the_svg_whole(self):
        run = self.plot(TALLY | {"title": "a[b[0]]>1"})
        for plot in drawn(run.folder):
            self.assertIn("a[b[0]]>1", prose(run.folder, plot).replace("\u2060", ""))

    def test_long_words_and_many_series_stay_legible_at_any_width(self):
        long = "A long name that a reader would still like to see, all 100% of it"
        style = f"plot={{formats: svg, series: all, title: '{long}. {long}', y_label: '{long}'}}"
        for name, series in (
            ("format-1/histogram", "gpu/cub"),
            ("format-1/select-56670", "gpu/cub"),
            ("format-2/stencil", "gpu/tiled"),
        ):
            folder = stored_run(self, name)
            for width in ("auto", "85mm"):
                settings = [style, f"plot.rename.{series}='{long}'", f"plot.width={width}"]
                self.gpuexp("report", folder, *(f"--set={setting}" for setting in settings))
                self.assertRegex(prose(folder), "of it, resident")
                for plot in drawn(folder):
                    self.assertEqual(illegible(folder, plot), [], (name, plot, width))

    def test_plain_gnuplot_redraws_each_plot(self):
        run = self.plot(TALLY | {"gpu": {"block": [64, 128]}})
        self.assertEqual(len(drawn(run.folder)), 6)
        self.assertIn("timeline", drawn(run.folder))
        for plot in drawn(run.folder):
            picture = run.folder / f"{plot}.svg"
            before = picture.read_bytes()
            picture.unlink()
            subprocess.run(["gnuplot", f"{plot}.gp"], cwd=run.folder, check=True)
            self.assertEqual(picture.read_bytes(), before)

    def test_stale_plots_go_and_other_files_stay(self):
        run = self.measure(TALLY, plots=True)
        (run.folder / "mine.png").write_text("mine")
        self.gpuexp("report", run.folder, "--set", "plot={formats: svg, series: cpu}")
        self.assertEqual([path.name for path in run.folder.glob("*.png")], ["mine.png"])
        self.assertEqual(list(run.folder.glob("breakdown.*")), [])

    def test_the_tables_and_reports_outlive_a_failing_gnuplot(self):
        (self.folder / "gnuplot").write_text("#!/bin/sh\necho no terminal >&2\nexit 1\n")
        (self.folder / "gnuplot").chmod(0o755)
        run = self.measure(TALLY, plots=True, env={"PATH": str(self.folder)}, status=4)
        self.assertRegex(run.stderr, r"no terminal\n.*redraw with: gpuexp report")
        self.assert_all_ok(run)
        self.assertIn("## Answer", (run.folder / "report.md").read_text())
