"""The answer, in words."""

from support.program import SCRIPTED, TALLY, ProgramTest


class Answer(ProgramTest):
    environment = SCRIPTED

    def test_the_answer(self):
        sizes = {"from": 1000, "to": "1M", "times": 1.25}
        lines = self.measure(TALLY | {"sizes": sizes}).stdout.splitlines()
        against = " against 500 µs by cpu/good, 1 thread"
        self.assertEqual(
            [" ".join(line.split()) for line in lines[:13]],
            [
                "tally: the best GPU case against the best CPU case",
                "resident GPU wins from 20.2k (20.2k to 20.2k)",
                "33.3× (33.3 to 33.3) at 1M: 15.0 µs by gpu/good" + against,
                "launch is 99% of its time at 18190, and 67% at 1M",
                "pinned GPU wins from 20.2k (20.2k to 20.2k)",
                "5.49× (5.49 to 5.49) at 1M: 91.0 µs by gpu/good" + against,
                "launch is 87% of its time at 18190, and upload 84% at 1M "
                "(52.2 GB/s; the link was measured at 50.0)",
                "pageable CPU wins at every size from 1k to 1M",
                "0.617× (0.617 to 0.617) at 1M: 811 µs by gpu/good" + against,
                "upload is 98% of its time at 1M (5.02 GB/s; the link was measured at 5.00)",
                "at 1M it pays if each upload is used 2 times",
                "ceilings at 1M, gpu/good reaches 80% of the GPU's read ceiling",
                "at 1M, cpu/good reaches 80% of the CPU's read ceiling",
            ],
        )

    def test_the_best_launch_and_its_ties(self):
        gpu = {"block": [64, 128, 256], "modes": ["resident", "pinned"]}
        run = self.measure(TALLY | {"sizes": [10_000, 1_000_000], "gpu": gpu})
        ranks = [row["launch_rank"] for row in run.rows(size=1_000_000, mode="resident")]
        self.assertEqual((ranks[0], sorted(ranks[1:])), ("slower", ["best", "tied"]))
        self.assertRegex(run.stdout, r"1M: block (128|256); it cannot be told from block \d+\n")
        self.assertEqual({row["launch_rank"] for row in run.rows(device="cpu")}, {""})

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
