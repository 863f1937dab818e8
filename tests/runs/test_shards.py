"""Shards, merging them, and what submit would send."""

import json
import shlex
import shutil

from support.program import SCRIPTED, TALLY, ProgramTest, read_table

SPEC = TALLY | {
    "name": "night",
    "sizes": [100, 1000, 10_000],
    "params": {"item_ns": [1, 2, 3, 4], "slow_factor": [2, 3]},
}


def cases(run):
    return [row["case"] for row in run.rows()]


class Shards(ProgramTest):
    environment = SCRIPTED

    def shards(self, spec, count, *options):
        return [self.measure(spec, "--shard", f"{i + 1}/{count}", *options) for i in range(count)]

    def merge(self, *runs, status=0):
        shutil.rmtree(self.folder / "merged", ignore_errors=True)
        return self.gpuexp(
            "merge", "-o", "merged", "--no-plots", *(run.folder for run in runs), status=status
        )

    def test_three_shards_merge_into_the_run_on_one_machine(self):
        whole, shards = self.measure(SPEC), self.shards(SPEC, 3, "--samples")
        self.assertEqual([len(cases(shard)) for shard in shards], [36, 36, 24])
        self.merge(*reversed(shards))
        merged = read_table(self.folder / "merged/results.csv")
        self.assertEqual([row["case"] for row in merged], cases(whole))
        for now, was in zip(merged, whole.rows(), strict=True):
            self.assert_near(now["speedup"], float(was["speedup"]))
        self.assertEqual(
            len(read_table(self.folder / "merged/samples.csv")),
            sum(int(row["samples"]) for row in merged),
        )
        self.gpuexp("compare", whole.folder, "merged")

    def test_refined_sizes_and_first_calls_are_merged(self):
        spec = TALLY | {
            "sizes": {"from": 100, "to": "1M", "count": 16},
            "params": {"item_ns": [1, 2]},
            "gpu": {"modes": ["resident", "first-call"]},
            "refine": True,
        }
        shards = self.shards(spec, 2)
        self.merge(*shards)
        merged = read_table(self.folder / "merged/results.csv")
        self.assertIn("refined", {row["flags"] for row in merged})
        self.assertCountEqual(merged, shards[0].rows() + shards[1].rows())
        self.merge(shards[0], status=4)
        partial = json.loads((self.folder / "merged/run.json").read_text())
        self.assertEqual(partial["refinement"]["end"], "none")

    def test_a_parameter_baseline_stays_with_its_curves(self):
        for shard in self.shards(SPEC | {"baseline": {"item_ns": 1}}, 2):
            self.assertEqual(len({row["param_slow_factor"] for row in shard.rows()}), 1)
            self.assertTrue(all(row["speedup"] for row in shard.rows()))

    def test_the_split_does_not_depend_on_the_machine(self):
        def groups(env):
            run = self.measure(SPEC, "--shard", "2/3", env=env)
            return {(row["param_item_ns"], row["param_slow_factor"]) for row in run.rows()}

        self.assertEqual(groups({}), groups({"SCRIPTED_FAIL": "open"}))

    def test_one_set_of_parameters_is_split_by_its_sizes(self):
        spec = TALLY | {"sizes": {"from": 100, "to": "1M", "count": 9}, "refine": True}
        whole, shards = self.measure(spec), self.shards(spec, 3)
        sizes = sorted(sorted({int(row["size"]) for row in each.rows()}) for each in shards)
        self.assertTrue(sizes[0][-1] < sizes[1][0] and sizes[1][-1] < sizes[2][0], sizes)
        self.merge(*shards)
        merged = {row["case"]: row for row in read_table(self.folder / "merged/results.csv")}
        for was in whole.rows(flags=""):
            self.assert_near(merged[was["case"]]["speedup"], float(was["speedup"]))
        crossovers = read_table(self.folder / "merged/crossovers.csv")
        for now, was in zip(crossovers, whole.table("crossovers"), strict=True):
            self.assertEqual(now["verdict"], was["verdict"])
        array, *_ = self.sbatch_lines(spec, "--shards", "3")
        self.assertIn("--array=1-3", array)

    def test_a_shard_of_large_sizes_skips_a_call_that_the_whole_run_would_have_foreseen(self):
        spec = TALLY | {"sizes": [100, 1000, 10_000], "params": {"item_ns": 1e5}, "gpu": "none"}
        spec |= {"timeout": "300ms"}
        self.merge(*self.shards(spec, 2))
        merged = read_table(self.folder / "merged/results.csv")
        self.assertEqual([row["status"] for row in merged], ["ok", "ok", "skipped"])

    def test_shards_under_different_drivers_are_merged_and_say_so(self):
        shards = [
            self.measure(SPEC, "--shard", f"{i}/2", env={"SCRIPTED_DRIVER": driver})
            for i, driver in ((1, "580"), (2, "570"))
        ]
        self.assertIn("different drivers (570; 580)", self.merge(*shards).stderr)
        self.assertIn("570; 580", (self.folder / "merged/report.md").read_text())

    def test_a_shard_may_be_empty(self):
        shards = self.shards(TALLY | {"sizes": 100}, 2)
        self.assertEqual(cases(shards[1]), [])
        self.merge(*shards)

    def test_missing_doubled_and_mixed_shards_are_named(self):
        first, second, third = self.shards(SPEC, 3)
        self.assertIn("both are shard 1", self.merge(first, second, first, status=2).stderr)
        elsewhere = self.measure(SPEC, "--shard", "3/3", env={"SCRIPTED_NAME": "Other"})
        self.assertIn("the other on Other", self.merge(first, second, elsewhere, status=2).stderr)
        reseeded = self.measure(SPEC | {"seed": 2}, "--shard", "3/3")
        self.assertIn("seed was 1", self.merge(first, reseeded, status=2).stderr)
        tagged = self.measure(SPEC, "--shard", "3/3", "--tag", "v2")
        self.assertIn("tag none, and the other v2", self.merge(first, tagged, status=2).stderr)
        self.assertIn("no shard", self.merge(self.measure(SPEC), status=2).stderr)
        shutil.rmtree(second.folder)
        self.assertIn("Missing shards: 2.", self.merge(first, second, third, status=4).stderr)
        statuses = [row["status"] for row in read_table(self.folder / "merged/results.csv")]
        self.assertEqual((statuses.count("ok"), statuses.count("pending")), (60, 36))
        self.assertIn("96 cases: 96 ok", self.gpuexp("--resume", "merged", "--no-plots").stdout)

    def test_a_requeued_shard_resumes_or_starts_again_on_other_hardware(self):
        command = [self.write_spec(SPEC), "--shard", "1/3", "--resume", "shard", "--no-plots"]
        self.gpuexp(*command, "--budget", "1us", status=5)
        self.assertIn(
            "it is not shard 2/3", self.gpuexp(*command, "--shard", "2/3", status=2).stderr
        )
        self.assertIn(
            "starts again",
            self.gpuexp(
                *command, "--budget", "1us", env={"SCRIPTED_NAME": "Other"}, status=5
            ).stderr,
        )
        self.assertTrue((self.folder / "shard.earlier-1/run.json").exists())
        finished = self.gpuexp(*command, env={"SCRIPTED_NAME": "Other"})
        self.assertRegex(finished.stdout, r"(?s)On Other.*shard 1 of 3.*36 cases: 36 ok")
        self.assertNotIn("starts again", finished.stderr)

    def test_a_requeued_shard_starts_again_under_another_driver(self):
        command = [self.write_spec(SPEC), "--shard", "1/3", "--resume", "shard", "--no-plots"]
        self.gpuexp(*command, "--budget", "1us", status=5)
        self.assertIn("starts again", self.gpuexp(*command, env={"SCRIPTED_DRIVER": "9"}).stderr)

    def test_shards_of_own_code_must_have_had_the_same_headers(self):
        self.gpuexp("new", "mine")
        source = self.folder / "mine.c"
        source.write_text('#include "tuning.h"\n' + source.read_text())
        small = ("--set", "gpu=none", "--set", "sizes=100", "--set", "rounds=1")

        def shard(number, tile):
            (self.folder / "tuning.h").write_text(f"#define TILE {tile}\n")
            spec = self.folder / "mine.yaml"
            return self.measure(spec, *small, "--shard", f"{number}/2", env={"GPUEXP_DEVICE": None})

        first = shard(1, 8)
        self.merge(first, shard(2, 8))
        self.assertIn("tuning.h has changed", self.merge(first, shard(2, 16), status=2).stderr)

    def test_a_merge_of_skipped_cases_fails(self):
        spec = SPEC | {"cpu": "none"}
        shard = self.measure(spec, "--shard", "1/1", env={"SCRIPTED_FREE_BYTES": "1"}, status=4)
        self.assertIn("nothing could be measured", self.merge(shard, status=4).stderr)

    def test_bad_shards(self):
        for shard in ("0/3", "4/3", "3", "a/b"):
            self.assertIn(
                "--shard is I/N", self.gpuexp("a.yaml", "--shard", shard, status=2).stderr
            )

    def sbatch_lines(self, spec, *options):
        stdout = self.gpuexp("submit", self.write_spec(spec), "--dry-run", *options).stdout
        self.assertFalse((self.folder / "results").exists())
        return [
            shlex.split(line) for line in stdout.splitlines() if line.startswith(("sbatch", "exec"))
        ]

    def test_submit_asks_for_a_whole_node_and_a_gpu(self):
        array, shard, merge, join = self.sbatch_lines(
            SPEC, "--shards", "3", "--compare", "--tag", "a 'b' $(c)", "--", "-p", "gpus"
        )
        self.assertLessEqual(
            {"--array=1-3", "--exclusive", "--mem=0", "--gres=gpu:1", "--requeue", "gpus"},
            set(array),
        )
        self.assertLessEqual({"--require-gpu", "--tag=a 'b' $(c)"}, set(shard))
        self.assertLessEqual({"--dependency=afterany:ARRAY_ID", "gpus", "--gres=gpu:1"}, set(merge))
        self.assertNotIn("--exclusive", merge)
        self.assertIn("--compare", join)

    def test_the_merge_can_have_options_of_its_own(self):
        array, _, merge, _ = self.sbatch_lines(
            SPEC, "--merge-option=--partition=cpus", "--", "-p", "gpus", "--wait"
        )
        self.assertLessEqual({"--partition=cpus", "--wait"}, set(merge))
        self.assertFalse({"gpus", "--gres=gpu:1"} & set(merge))
        self.assertFalse({"--partition=cpus", "--wait"} & set(array))

    def test_the_users_resources_replace_the_defaults(self):
        array, *_ = self.sbatch_lines(SPEC, "--", "--gpus=h100:1", "--mem-per-cpu=4G")
        self.assertFalse({"--gres=gpu:1", "--mem=0"} & set(array))
        for given, last in (("gpu:a100:2", "gpu:a100:2"), ("tmp:10G", "tmp:10G,gpu:1")):
            array, *_ = self.sbatch_lines(SPEC, "--", f"--gres={given}")
            self.assertEqual([word for word in array if "--gres" in word][-1], f"--gres={last}")
        array, shard, *_ = self.sbatch_lines(SPEC | {"gpu": "none"})
        self.assertFalse({"--gres=gpu:1", "--require-gpu"} & {*array, *shard})

    def test_submit_without_sbatch(self):
        spec = self.write_spec(SPEC)
        stderr = self.gpuexp("submit", spec, env={"PATH": "/nowhere"}, status=4).stderr
        self.assertRegex(stderr, "gnuplot is not on the PATH.*\ncannot run sbatch")
