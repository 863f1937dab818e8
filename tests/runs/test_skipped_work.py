"""No timed call profits from an earlier call's result, or from work done in a setup."""

import struct

from support.own import (
    LOOP,
    MODES,
    ON_SCRIPTED_DEVICE,
    PARAMETERS,
    N,
    OwnTest,
    X,
    Y,
    array,
    priced,
    priced_spec,
    variant,
)
from support.program import BUILD, ONE_CALL, own_flags

WORK_S, QUICK_S = 4e-3, 1e-3
WORK = f"{LOOP} cost = {WORK_S};"
SIZES = ["4Ki", "256Ki"]


def reuses_unless(condition):
    return f"""static float *kept, first; static const float *at; static long m;
        if (m != n || {condition}) {{
            {WORK}
            kept = memcpy(realloc(kept, 4 * n), y, 4 * n), first = x[0], at = x, m = n;
        }} else memcpy(y, kept, 4 * n), cost = {QUICK_S};"""


SHORTCUTS = {
    "honest": WORK,
    "stale": reuses_unless("0"),
    "by_address": reuses_unless("at != x"),
    "by_content": reuses_unless("first != x[0]"),
    "in_output": f"cost = {QUICK_S}; if (y[0] != 2 * x[0] || y[n - 1] != 2 * x[n - 1]) {{{WORK}}}",
    "for_each_input": f"""static float seen[4096]; static int count; int k = 0;
        while (k < count && seen[k] != x[0]) k++;
        {LOOP} cost = k < count ? {QUICK_S} : {WORK_S};
        if (k == count) seen[count++ % 4096] = x[0], count %= 4096;""",
}


class EarlierResults(OwnTest):
    def assert_has_honest_time(self, run, row):
        twin = {key: row[key] for key in ("size", "device", "mode")}
        honest = run.row(variant="honest", **twin)
        self.assertEqual(row["status"], "ok", row["reason"])
        self.assert_near(row["time_s"], float(honest["time_s"]), 0.05)
        if row["device"] == "gpu":
            self.assertGreater(float(row["device_time_s"]), 0.95 * WORK_S)

    def test_a_shortcut_is_wrong_or_has_its_honest_time(self):
        self.write_each(priced, SHORTCUTS)
        run = self.measure(priced_spec(*SHORTCUTS, sizes=SIZES, modes=MODES[:3]), status=1)
        for row in run.rows():
            with self.subTest(row["case"]):
                is_large = int(row["size"]) >= 256 * 1024
                if row["variant"] == "stale" or (row["variant"] == "by_address" and is_large):
                    self.assertEqual((row["status"], row["time_s"]), ("wrong", ""))
                elif row["status"] != "wrong" or row["variant"] != "by_address":
                    self.assert_has_honest_time(run, row)
        self.assertNotIn("remembers", "".join(row["flags"] for row in run.rows(variant="honest")))
        self.assertIn("remembers", run.row(variant="in_output", size=2**18, device="cpu")["flags"])
        self.assertIn("each timed call got a fresh start", run.stdout)

    def test_a_slow_first_launch_after_a_refill_is_no_shortcut(self):
        self.write_each(priced, SHORTCUTS)
        both = priced_spec("honest", "in_output", sizes="256Ki", modes="resident")
        run = self.measure(both, env={"SCRIPTED_COLD_LAUNCH": str(WORK_S)})
        for name in ("honest", "in_output"):
            row = run.row(variant=name, device="gpu")
            self.assertEqual("remembers" in own_flags(row), name == "in_output")
            self.assert_near(row["time_s"], WORK_S, 0.05)

    def test_with_much_data_one_sample_and_no_warm_up(self):
        self.write_each(priced, SHORTCUTS)
        both = priced_spec("honest", "by_content", sizes="2Mi", warmup=0, repetitions=1)
        run = self.measure(both)
        for row in run.rows():
            self.assert_has_honest_time(run, row)

    def test_a_result_kept_in_scratch(self):
        self.write(
            "own.c",
            f"""#include "scripted/scripted.h"
            void honest({PARAMETERS}, float *s) {{ {LOOP} scripted_spend({WORK_S}); }}
            void in_scratch({PARAMETERS}, float *s) {{
                if (s[0] != 2 * x[0]) honest(n, x, s, s); else scripted_spend({QUICK_S});
                while (n--) y[n] = s[n];
            }}""",
        )
        args = [N, X, Y, array("s", role="scratch")]
        run = self.measure(priced_spec("honest", "in_scratch", gpu=(), args=args, sizes=SIZES))
        for row in run.rows():
            self.assert_has_honest_time(run, row)

    def test_a_reference_that_keeps_its_result_is_the_one_blamed(self):
        self.write_each(priced, SHORTCUTS)
        run = self.measure(priced_spec("stale", "honest", gpu=(), sizes="256Ki"), status=1)
        self.assertEqual(self.statuses(run), {"stale": "wrong", "honest": "ok"})

    def test_inputs_that_cannot_vary_are_said_to_be_untested(self):
        self.write_each(priced, SHORTCUTS)
        self.write("x.bin", struct.pack("<f", 0.5) * 2**18)
        for x in (X | {"fill": 1}, array("x", file="x.bin")):
            both = priced_spec("honest", "in_output", args=[N, x, Y], sizes="256Ki")
            run = self.measure(both)
            self.assertIn("The inputs cannot vary", run.stdout)
            for row in run.rows():
                self.assert_has_honest_time(run, row)
        self.assertNotIn("cannot vary", self.measure(priced_spec("honest")).stdout)

    def test_a_file_that_the_branch_predictor_can_learn_is_flagged(self):
        self.write_each(priced, {"quick": f"{LOOP} cost = 1e-3;", "slow": WORK})
        for count, size, flagged in [(2048, 2048, ["quick"]), (2**16, 100, []), (9, 2048, [])]:
            self.write("x.bin", struct.pack("<f", 0.5) * count)
            from_file, filled = array("x", file="x.bin"), X | {"count": 2048}
            args = [N, from_file, Y] if count > 9 else [N, filled, Y, from_file | {"name": "taps"}]
            both = priced_spec("quick", "slow", args=args, sizes=size)
            for side in ("cpu", "gpu"):
                for one in both[side]["variants"]:
                    one["args"] = ["n", "x", "y"]
            rows = self.measure(both).rows()
            self.assertEqual([r["variant"] for r in rows if "small-file" in r["flags"]], flagged)

    def test_the_built_in_workloads_pass_the_guards_of_a_plug_in(self):
        for name in ("histogram", "lcg", "pairs", "random", "reduce", "scan", "select", "sort"):
            with self.subTest(name):
                plug_in = {"workload": str(BUILD / f"kernels/{name}.so"), "gpu": "none"}
                small = plug_in | {"sizes": 100, "rounds": 1, "cpu": {"threads": 1}}
                run = self.measure(small, env={"GPUEXP_DEVICE": None})
                self.assertEqual({row["examined"] for row in run.table("rounds")}, {"1"})
                self.assert_all_ok(run)


class Setups(OwnTest):
    def measure_setups(self, **keys):
        setups = f"""static float *own;
            void keep_input({PARAMETERS}) {{ own = memcpy(malloc(4 * n), x, 4 * n); }}
            void keep_output({PARAMETERS}) {{
                y = own = malloc(4 * n); {LOOP} scripted_spend({WORK_S});
            }}
            void plan({PARAMETERS}) {{ own = malloc(1); scripted_spend(0.05); }}
            void release(void) {{ free(own); }}\n"""
        bodies = {
            "honest": WORK,
            "from_own_input": f"x = own; {WORK}",
            "learns_own_input": "static float met; x = own;"
            f"{WORK} cost /= n < 1000 && met == *x ? 2 : 1; met = *x;",
            "from_own_output": f"memcpy(y, own, 4 * n); cost = {QUICK_S};",
        }
        self.write_each(priced, bodies, priced("unused", "") + setups)
        variants = [
            variant("honest"),
            variant("honest", name="planned", setup="plan", teardown="release"),
            variant("from_own_input", setup="keep_input", teardown="release"),
            variant("learns_own_input", setup="keep_input", teardown="release"),
            variant("from_own_output", setup="keep_output", teardown="release"),
        ]
        cpu = {"variants": [one | ON_SCRIPTED_DEVICE for one in variants]}
        return self.measure(priced_spec("honest", gpu=(), **keys) | {"cpu": cpu})

    def test_a_setup_may_keep_its_inputs_but_not_do_the_work_unremarked(self):
        run = self.measure_setups(sizes=[100, "4Ki", "512Ki"])
        self.assert_all_ok(run)
        for row in run.rows():
            with self.subTest(row["case"]):
                skips = row["variant"] == "from_own_output"
                self.assertEqual(own_flags(row), ["work-in-setup"] if skips else [])
                self.assert_near(row["time_s"], QUICK_S if skips else WORK_S)
        self.assertIn("The setup of cpu/from_own_output took 4.00 ms", run.stdout)
        self.assertIn("The setup of cpu/planned took 50.0 ms", run.stdout)
        self.assertNotIn("setup of cpu/from_own_input", run.stdout)


class UnforeseenChecks(OwnTest):
    def test_a_fault_in_one_call_of_eight_is_found(self):
        spoils = "static int calls; cost = 1e-4; " + LOOP
        bodies = {f"at_{k}": spoils + f"y[3] += ++calls % 8 == {k};" for k in range(8)}
        self.write_each(priced, {"honest": WORK} | bodies)
        run = self.measure(priced_spec("honest", *bodies), status=1)
        self.assertEqual([row["variant"] for row in run.rows(status="ok")], ["honest"] * 2)

    def test_a_fault_at_random_is_found_in_19_runs_of_20(self):
        """Each size is a run of its own, with one round. Each fault has a chance of 1 in 8."""
        racy = f"static unsigned seed = 1; cost = 4e-3; {LOOP}"
        racy += "seed += n; srand(seed++); y[3] += rand() % 8 == 0;"
        self.write_each(priced, {"honest": WORK, "racy": racy})
        sizes = {"from": 10, "to": 109, "step": 1}
        both = priced_spec("honest", "racy", gpu=(), sizes=sizes, rounds=1)
        both["cpu"]["variants"][0]["max_size"] = 10
        self.assertGreaterEqual(len(self.measure(both, status=1).rows(status="wrong")), 95)

    def test_one_sample_meets_both_poisons(self):
        holes = """void scripted_spend(double);
            void {}(long n, int *y) {{
                scripted_spend(1e-3);
                while (n--) if (n % 2 || {}) y[n] = n % 2 ? n : {};
            }}"""
        for value in (-1, 0):
            self.write("own.c", holes.format("a", 1, value) + holes.format("b", 0, value))
            args = [N, array("y", "i32", "out")]
            run = self.measure(
                priced_spec("a", "b", gpu=(), args=args, **ONE_CALL | {"warmup": 0}), status=1
            )
            self.assertEqual(self.statuses(run), {"a": "ok", "b": "wrong"})

    def test_a_timed_call_is_checked(self):
        """It is idle unless it meets a poison, which only a checked call has before it."""
        lazy = f"if (y[0] != y[0] || y[0] < 0 || y[0] > 2) {{ {LOOP} }} else y[1] = -y[1] - 1;"
        self.write_each(priced, {"honest": WORK, "lazy": f"cost = {WORK_S}; {lazy}"})
        run = self.measure(priced_spec("honest", "lazy", gpu=(), sizes="256Ki"), status=1)
        self.assertIn("not on a timed one", run.row(variant="lazy")["reason"])
