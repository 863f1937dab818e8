"""Honest code takes what it does in a plain loop at that size alone, by the scripted prices."""

from support.own import (
    LOOP,
    ON_SCRIPTED_DEVICE,
    N,
    OwnTest,
    X,
    Y,
    array,
    gpu_variant,
    on_device,
    priced,
    priced_spec,
    said,
    spec,
    variant,
)
from support.program import own_flags

SIZES = [100, 200, 300, 400]
HEADERS = "#include <stdio.h>\n#include <sys/resource.h>\n#include <unistd.h>\n"
# Each call says which process makes it, and the first one there takes START_S more.
MEETS = """static long latest, largest, met;
    if (n != latest) fprintf(stderr, "said %d %ld\\n", getpid(), n);
    cost = met ? 0 : START_S;
    met += n != latest, latest = n, largest = n > largest ? n : largest;"""


class SmallAllocations(OwnTest):
    def test_a_variant_finds_as_many_on_the_gpu_as_its_arrays_would_be_in_a_program(self):
        """Its own are quicker while another keeps a page."""
        tells = (
            'fprintf(stderr, "said %ld %u\\n", n, scripted_small_allocations()); scripted_launch'
        )
        self.write("device.c", HEADERS + on_device("twice", LOOP).replace("scripted_launch", tells))
        run = self.measure(spec(variant(), gpu=[gpu_variant("twice")], sizes=[100, 100_000]))
        self.assertEqual(said(run), {"100 2", "100000 0"})


class OtherPoints(OwnTest):
    def sweep(self, price, start_s, **keys):
        body = f"{MEETS} {LOOP} cost += {price};".replace("START_S", str(start_s))
        self.write_each(priced, {"f": body}, HEADERS)
        run = self.measure(priced_spec("f", **{"gpu": (), "sizes": SIZES, "rounds": 3} | keys))
        self.assert_all_ok(run)
        return run

    def assert_times(self, run, time_s):
        for row in run.table("rounds"):
            self.assert_near(row["median_s"], time_s, 0.02)

    def most_sizes_in_a_process(self, run):
        processes = [line.split()[0] for line in said(run)]
        return max(map(processes.count, processes))

    def test_each_point_has_a_fresh_process(self):
        run = self.sweep("3e-3 + 1e-5 * met", 0)
        self.assertEqual(self.most_sizes_in_a_process(run), 1)

    def test_a_dear_process_goes_on_to_larger_sizes_only(self):
        run = self.sweep("3e-3 * (n < largest ? 1.1 : 1)", 0.5)
        self.assert_times(run, 3e-3)
        self.assertEqual(self.most_sizes_in_a_process(run), len(SIZES))

    def test_but_not_where_its_past_changes_a_time(self):
        for factor in (2, 0.5):
            self.assert_times(self.sweep(f"3e-3 * (met > 2 ? {factor} : 1)", 0.5), 3e-3)

    def test_on_the_gpu_the_device_time_must_agree_too(self):
        run = self.sweep("3e-3 * (met > 2 ? 1.2 : 1)", 0.5, **self.on_gpu_alone())
        self.assert_times(run, 3e-3)

    def on_gpu_alone(self):
        return {"gpu": priced_spec("f")["gpu"]["variants"], "cpu": "none"}

    def test_a_serial_case_meets_no_second_thread(self):
        body = f"{LOOP} cost = __libc_single_threaded ? 3e-3 : 9e-3;"
        self.write_each(priced, {"f": body}, "#include <sys/single_threaded.h>\n")
        both = priced_spec("f", gpu=(), sizes=[100, "2Mi"])
        both["cpu"] = {
            "variants": [both["cpu"]["variants"][0] | {"threaded": True}],
            "threads": [1, 2],
        }
        for row in self.measure(both).rows(threads=1):
            self.assert_near(row["time_s"], 3e-3)

    def faults_by_point(self, count, **keys):
        """Its price is the page faults of its temporaries, which malloc's thresholds decide."""
        self.write(
            "own.c",
            HEADERS
            + f"""#include <stdlib.h>
            #include <string.h>
            #include "scripted/scripted.h"
            static long faults(void) {{
                struct rusage usage;
                return getrusage(RUSAGE_THREAD, &usage), usage.ru_minflt;
            }}
            void f(long n, const float *x, float *y, long count) {{
                char *volatile made[6];
                long before = faults();
                for (int k = 0; k < 6; k++) made[k] = memset(malloc(8 * count), k, 8 * count);
                for (int k = 0; k < 6; k++) free(made[k]);
                {LOOP} scripted_spend(2e-3 + 1e-4 * (faults() - before));
            }}""",
        )
        own = variant("f") | ON_SCRIPTED_DEVICE
        own["flags"] = [*own["flags"], "-D_GNU_SOURCE"]
        args = [N, X, Y, {"name": "count", "type": "i64", "value": count}]
        both = priced_spec("f", args=args, gpu=(), **keys) | {"cpu": {"variants": [own]}}
        return [float(row["time_s"]) for row in self.measure(both).rows()]

    def test_temporaries_cost_what_they_do_alone(self):
        (alone_s,) = self.faults_by_point("size", sizes="32Ki")
        self.assertGreater(alone_s, 20e-3)
        self.assert_near(self.faults_by_point("size", sizes=["32Ki", "256Ki"])[0], alone_s, 0.1)
        for keys in ({}, {"tune": ["k"]}):
            times_s = self.faults_by_point("k", params={"k": [2**15, 2**18]}, rounds=4, **keys)
            self.assert_near(times_s[0], alone_s, 0.1)


class Rotation(OwnTest):
    def test_inputs_rotate_only_where_their_values_matter_more_than_their_addresses(self):
        def costs(moved, changed):
            return f"""static const float *at; static float met; {LOOP}
                cost = 1e-4 + (x != at) * {moved} + (*x != met) * {changed}; at = x, met = *x;"""

        expected = {"streams": (1e-4, 0, 1e-4), "branches": (1e-5, 3e-4, 4.1e-4)}
        expected["hardly_branches"] = (5e-5, 1.8e-5, 1e-4)
        self.write_each(priced, {name: costs(*each[:2]) for name, each in expected.items()})
        run = self.measure(priced_spec(*expected, sizes="16Ki"))
        for row in run.rows():
            with self.subTest(row["case"]):
                time_s = row["device_time_s" if row["device"] == "gpu" else "time_s"]
                self.assert_near(time_s, expected[row["variant"]][2], 0.03)
                self.assertNotIn("remembers", row["flags"])
        for row in run.table("rounds"):
            self.assertEqual(row["rotates"] == "1", "/branches" in row["case"])

    def test_the_copies_of_an_inout_array_stay_in_the_cache(self):
        body = """static float *seen[256]; int k = 0;
            while (seen[k] && seen[k] != y) k++;
            seen[k] = y, cost = k < 2 ? 1e-7 : 2e-7;"""
        self.write_each(priced, {"f": body + "for (long i = 0; i < n; i++) y[i] += x[i];"})
        args = [N, X | {"fill": 1}, array("y", role="inout", fill=0)]
        (row,) = self.measure(priced_spec("f", gpu=(), args=args, sizes=512)).rows()
        self.assert_near(row["time_s"], 1e-7)


class KeptInputs(OwnTest):
    """Each multiplies x by weights, which its first call after a setup copies, at a price."""

    def product(self, price, sizes, factor="x[i]"):
        self.write(
            "own.c",
            f"""#include <stdlib.h>
            #include <string.h>
            #include "scripted/scripted.h"
            static const float *given; static float *own, met;
            void prepare(const float *weights) {{ given = weights, free(own), own = 0; }}
            void f(long n, const float *x, float *y) {{
                int is_first = !own;
                if (is_first) own = memcpy(malloc(4 * n), given, 4 * n);
                for (long i = 0; i < n; i++) y[i] = own[i] * {factor};
                scripted_spend({price});
                met = *x;
            }}""",
        )
        own = variant("f", args=["n", "x", "y"], setup={"function": "prepare", "args": ["weights"]})
        both = priced_spec("f", gpu=(), args=[N, X, Y, array("weights")], sizes=sizes)
        run = self.measure(both | {"cpu": {"variants": [own | ON_SCRIPTED_DEVICE]}})
        self.assert_all_ok(run)
        return run

    def test_a_slow_first_call_is_a_part_of_the_setup(self):
        for sizes in ([100, "256Ki"], "256Ki"):
            run = self.product("is_first ? 28e-3 : 1e-3", sizes)
            for row in run.rows():
                self.assert_near(row["time_s"], 1e-3)
                self.assertEqual(own_flags(row), [])
            self.assertIn("The setup of cpu/f took 27.0 ms", run.stdout)

    def test_a_result_that_is_kept_until_the_next_setup_is_still_found(self):
        (row,) = self.product("is_first || met != *x ? 28e-3 : 1e-3", "256Ki").rows()
        self.assert_near(row["time_s"], 28e-3)
        self.assertEqual(own_flags(row), ["remembers"])

    def test_a_first_call_that_could_have_done_all_the_work_is_flagged(self):
        (row,) = self.product("is_first ? 28e-3 : 1e-3", 100, factor=2).rows()
        self.assertEqual(own_flags(row), ["work-in-setup"])
