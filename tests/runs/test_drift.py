"""Intervals that allow for the host's drift, on the scripted device."""

import json
import shutil
import subprocess

from support.own import LOOP, OwnTest, on_host, spec, variant
from support.program import SCRIPTED, SOURCE, TALLY, ProgramTest, Run, read_table

SPEC = TALLY | {"sizes": [16_000, 64_000], "params": {"item_ns": 1000}, "advice": False}


class Learning(ProgramTest):
    environment = SCRIPTED

    def night(self, slowdown=1, a_spec=SPEC, *options, **env):
        env["SCRIPTED_SLOWDOWN"] = str(slowdown)
        process = self.gpuexp(self.write_spec(a_spec), "--no-plots", "-v", *options, env=env)
        return Run(
            process, (self.folder / "results" / a_spec.get("name", "spec") / "latest").resolve()
        )

    def test_the_kinds_that_drift_get_wider_and_their_noise_does_not(self):
        for slowdown in (1, 1.2, 1, 1.2):
            run = self.night(slowdown, SPEC | {"precision": "1%"})
        drift = run.manifest["drift"]
        self.assertTrue(drift["resident"] > 0.05 and drift["one_thread"] < 1e-6, drift)
        row = run.row(mode="resident", size=64_000)
        self.assertGreater(float(row["time_hi_s"]) / float(row["time_s"]), 1.1)
        self.assertLess(max(float(row["time_noise"]), float(row["speedup_noise"])), 1e-3)
        self.assertNotIn("imprecise", row["flags"])
        self.assertRegex(run.stdout, "The host limits these intervals.*record of 3")

        moved = shutil.copytree(run.folder, self.folder / "elsewhere/run")
        self.gpuexp("report", moved, "--no-plots")
        self.assertEqual(read_table(moved / "results.csv"), run.rows())
        self.assertGreater(
            self.night(1, SPEC | {"name": "other"}).manifest["drift"]["resident"], 0.05
        )
        elsewhere = self.night(SCRIPTED_NAME="Other")
        self.assertEqual(elsewhere.manifest["drift"]["runs"], 0)

    def test_a_change_of_the_spec_is_not_taken_for_drift(self):
        for seed, slowdown in enumerate((1, 2, 1)):
            run = self.night(slowdown, SPEC | {"seed": seed})
        self.assertEqual((run.manifest["drift"]["runs"], run.manifest["drift"]["resident"]), (0, 0))

    def test_merged_shards_learn_from_the_runs_beside_them(self):
        a_spec = SPEC | {"params": {"item_ns": [500, 1000]}}
        self.night(1, a_spec)
        self.night(1.3, a_spec)
        shards = [self.measure(a_spec, "--shard", f"{i}/2").folder for i in (1, 2)]
        self.gpuexp("merge", *shards, "--no-plots")
        manifest = json.loads((self.folder / "results/spec/latest/run.json").read_text())
        self.assertGreater(manifest["drift"]["resident"], 0.05)

    def test_a_near_tie_is_called_one(self):
        a_spec = SPEC | {"sizes": [10, 64_000, 256_000], "gpu": {"modes": "resident"}}
        self.assertIn("within 15% from 64k on; either will do", self.night(88, a_spec).stdout)
        self.assertNotIn("either will do", self.night(70, a_spec).stdout)
        self.assertNotIn("either will do", self.night(88, a_spec | {"rounds": 1}).stdout)


class ChangedCode(OwnTest):
    def runs_on_record(self, a_spec, name, change):
        """After two nights, between which `change` may have changed the code."""
        path = self.write_spec(a_spec | {"name": "nightly"})
        (self.folder / name).mkdir()
        for night in (1, 2, 3):
            change(night)
            self.gpuexp(path, "--no-plots", "-o", f"{name}/{night}")
        return json.loads((self.folder / name / "3/run.json").read_text())["drift"]["runs"]

    def assert_not_learnt(self, a_spec, change):
        self.assertEqual(self.runs_on_record(a_spec, "changing", change), 0)
        self.assertEqual(self.runs_on_record(a_spec, "same", lambda _: None), 2)

    def test_a_header(self):
        self.write("own.c", '#include "own.h"\n' + on_host("twice", LOOP))
        self.assert_not_learnt(spec(variant()), lambda night: self.write("own.h", f"// {night}"))

    def test_a_shared_library_and_an_object_file(self):
        self.write("own.c", "int helper(void);" + on_host("twice", f"helper(); {LOOP}"))
        for name, option in (("libhelper.so", "-shared"), ("helper.o", "-c")):

            def build(night, name=name, option=option):
                source = self.write("helper.c", f"int helper(void) {{ return {night}; }}")
                command = ["cc", "-fPIC", option, source, "-o", name]
                subprocess.run(command, cwd=self.folder, check=True)

            libs = ["-L.", "-lhelper"] if option == "-shared" else [name]
            self.assertEqual(self.runs_on_record(spec(variant(libs=libs)), option[1:], build), 0)


class OtherBackEnds(OwnTest):
    def test_they_are_taken_for_real_hardware(self):
        text = f"""#include <dlfcn.h>
            #include "device/device.h"
            Device gpuexp_device;
            __attribute__((constructor)) static void take_all_but_the_name_and_clock(void) {{
                void *scripted = dlopen("{SCRIPTED["GPUEXP_DEVICE"]}", RTLD_NOW);
                gpuexp_device = *(Device *)dlsym(scripted, "gpuexp_device");
                gpuexp_device.name = "other";
                gpuexp_device.now_s = NULL;
            }}"""
        module = self.folder / self.build_library("device-other.so", text, f"-I{SOURCE}/runner")
        other = self.measure(spec(variant(), rounds=2), env={"GPUEXP_DEVICE": str(module)})
        self.assertEqual(other.manifest["backend"], "other")
        self.assertGreater(other.manifest["drift"]["team"], 0)
        self.assertEqual(other.manifest["environment"]["OMP_WAIT_POLICY"], "active")
        self.assertNotIn("back end", other.stdout)
        scripted = self.measure(spec(variant(), rounds=2))
        self.assertEqual(scripted.manifest["drift"]["team"], 0)
        self.assertIn("scripted back end", scripted.stdout)
