"""The plots."""

from xml.etree import ElementTree

from support.program import SCRIPTED, TALLY, ProgramTest


def svg_texts(run):
    root = ElementTree.parse(run.folder / "speedup.svg").getroot()
    return ["".join(text.itertext()).strip() for text in root.findall(".//{*}text")]


class Plots(ProgramTest):
    environment = SCRIPTED

    def test_a_narrow_range_of_sizes_has_ticks_and_a_long_title_wraps(self):
        run = self.measure(TALLY | {"sizes": [1000, 64_000], "title": "word " * 40}, plots=True)
        self.assertLessEqual(
            {"2k", "5k", "20k", "50k", ("word " * 15).strip()}, set(svg_texts(run))
        )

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
