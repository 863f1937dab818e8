"""The answer, in words."""

from support.program import SCRIPTED, TALLY, ProgramTest


class Answer(ProgramTest):
    environment = SCRIPTED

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
