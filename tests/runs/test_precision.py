"""The `precision` key, under the noise of real rounds."""

from support.program import MODULES, SCRIPTED, SOURCE, ProgramTest, read_table

SPEC = {
    "workload": str(MODULES / "curves.so"),
    "sizes": {"from": "1Ki", "to": "1Gi", "times": 4},
    "params": {"trial": [0, 1]},  # without noise, and with it
    "gpu": {"modes": "resident"},
    "warmup": 1,
    "repetitions": 1,
    "refine": False,
}


def widest(row):
    return max(
        float(row["time_hi_s"]) / float(row["time_s"]) - 1,
        float(row["speedup_hi"]) / float(row["speedup"]) - 1,
    )


class Precision(ProgramTest):
    environment = SCRIPTED | {"CURVES_NOISE": str(SOURCE / "tests/data/histogram-rounds.csv")}

    def assert_flags_tell(self, run, precision):
        for row in run.rows():
            self.assertEqual(row["flags"], "imprecise" * (widest(row) > precision), row["case"])

    def test_rounds_go_where_the_noise_is(self):
        plain = self.measure(SPEC | {"rounds": 5})
        run = self.measure(SPEC | {"precision": "3 %"})
        self.assertGreater(sum(widest(row) > 0.03 for row in plain.rows()), 10)
        self.assertLessEqual(sum(widest(row) > 0.03 for row in run.rows()), 3)
        self.assert_flags_tell(run, 0.03)
        self.assertEqual({row["rounds"] for row in run.rows(param_trial=0)}, {"5"})
        for row in run.rows(device="gpu"):
            self.assertEqual(row["rounds"], run.row(case=row["baseline"])["rounds"])
        self.assertRegex(run.stdout, r"intervals over 5 to \d\d+ rounds")
        self.assertIn("wins from", run.stdout)
        before = run.table("results")
        self.gpuexp("report", run.folder, "--no-plots")
        self.assertEqual(run.table("results"), before)

    def test_what_is_out_of_reach_is_flagged(self):
        run = self.measure(SPEC | {"sizes": "1Ki", "precision": "0.01%"})
        self.assertEqual({row["rounds"] for row in run.rows(param_trial=1)}, {"100"})
        self.assert_flags_tell(run, 1e-4)
        self.assertIn("2 flagged imprecise", run.stdout)

    def test_the_rounds_fit_the_budget(self):
        """A round of this size takes 18 s on the scripted clock."""
        spec = SPEC | {"sizes": "16Gi", "params": {"trial": 1}, "precision": "0.01%"}
        run = self.measure(spec, "--budget", "10min")
        self.assertIn(int(run.row(device="gpu")["rounds"]), range(25, 39))
        self.assert_flags_tell(run, 1e-4)

    def test_a_resumed_run_keeps_the_rounds_that_were_chosen(self):
        run = self.measure(SPEC | {"sizes": ["1Ki", "4Ki"], "precision": "3%"})
        chosen = [row["rounds"] for row in run.rows()]
        rounds = run.folder / "rounds.csv"
        rounds.write_text("".join(rounds.read_text().splitlines(keepends=True)[:45]))
        self.gpuexp("report", run.folder, "--no-plots")
        self.assertIn("partial", ";".join(row["flags"] for row in run.rows()))
        self.gpuexp("--resume", run.folder, "--no-plots")
        self.assertEqual([row["rounds"] for row in run.rows()], chosen)

    def test_shards_bring_their_own_rounds(self):
        spec = SPEC | {"sizes": ["1Ki", "4Ki"], "precision": "3%"}
        shards = [self.measure(spec, "--shard", f"{i}/2") for i in (1, 2)]
        self.gpuexp("merge", "-o", "whole", *(shard.folder for shard in shards), "--no-plots")
        self.assertCountEqual(
            read_table(self.folder / "whole/results.csv"),
            [row for shard in shards for row in shard.rows()],
        )

    def test_quick_asks_for_none(self):
        run = self.measure(SPEC | {"sizes": "1Ki", "precision": "1%"}, "--quick")
        self.assertEqual({(row["rounds"], row["flags"]) for row in run.rows()}, {("3", "")})

    def test_what_is_unclear_is_refused(self):
        for keys, cause in [
            ({"precision": 2}, "with its sign"),
            ({"precision": "0%"}, "above zero"),
            ({"precision": "2%", "rounds": 1}, "at least 2 rounds"),
        ]:
            spec = self.write_spec(SPEC | keys)
            self.assertIn(cause, self.gpuexp("check", spec, status=2).stderr)
