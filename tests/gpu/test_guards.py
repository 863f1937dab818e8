"""The guards against false numbers, on a real GPU."""

from support.own import LOOP, N, X, Y, on_host, said
from support.program import ONE_CALL, SOURCE, GpuTest, own_flags

SLIPS = str(SOURCE / "tests/gpu/own/slips.cu")
WORK_S = 200e-6


def slip(function, **keys):
    return {"source": SLIPS, "function": function} | keys


class Guards(GpuTest):
    def beside_honest(self, *variants, modes=("resident", "pinned"), status=0, **keys):
        (self.folder / "twice.c").write_text(on_host("twice", LOOP))
        spec = {
            "workload": {"args": [N, X, Y]},
            "sizes": ["4Ki", "256Ki"],
            "cpu": {"variants": {"source": "twice.c", "function": "twice"}},
            "gpu": {"variants": [slip("honest"), *variants], "modes": modes},
            "rounds": 1,
            "refine": False,
        }
        run = self.measure(spec | keys, status=status)
        for row in run.rows(device="gpu"):
            print(*(row[name] for name in ("case", "status", "time_s", "device_time_s", "flags")))
        return run

    def assert_costs(self, run, variant, cost_s, flags):
        self.assertTrue(run.rows(variant=variant))
        for row in run.rows(variant=variant):
            with self.subTest(row["case"]):
                honest = run.row(variant="honest", size=row["size"], mode=row["mode"])
                self.assertEqual(row["status"], "ok", row["reason"])
                self.assert_near(row["time_s"], float(honest["time_s"]) - WORK_S + cost_s, 0.25)
                self.assertLessEqual(set(own_flags(row)), flags)


class Times(Guards):
    def test_skipped_work_is_wrong_or_has_its_honest_time(self):
        run = self.beside_honest(*map(slip, ("stale", "by_content", "in_output")), status=1)
        self.assertEqual([row["status"] for row in run.rows(variant="stale")], ["wrong"] * 4)
        self.assert_costs(run, "honest", WORK_S, set())
        for name in ("by_content", "in_output"):
            self.assert_costs(run, name, WORK_S, {"remembers"})
            for row in run.rows(variant=name):
                self.assertGreater(float(row["device_time_s"]), WORK_S, row["case"])

    def test_costs_that_a_median_would_hide(self):
        slips = map(slip, ("one_in_ten", "rising", "slow_for_25ms"))
        run = self.beside_honest(*slips, sizes=100, rounds=2)
        self.assert_costs(run, "one_in_ten", 590e-6, {"uneven"})
        self.assert_costs(run, "slow_for_25ms", WORK_S, set())
        self.assertIn("rising", ";".join(row["flags"] for row in run.rows(variant="rising")))

    def test_work_in_a_setup(self):
        run = self.beside_honest(
            slip("from_own_input", setup="keep_input", teardown="release"),
            slip("from_own_output", setup="keep_output", teardown="release"),
            modes=["resident", "pinned", "first-call"],
        )
        self.assert_all_ok(run)
        for row in run.rows(variant="from_own_output"):
            self.assertIn("work-in-setup", row["flags"], row["case"])
        # Whether from_own_input is flagged too depends on how long its cudaMalloc takes.
        for row in run.rows(variant="from_own_input"):
            self.assert_near(row["device_time_s"], WORK_S, 0.05)

    def test_a_cold_cache_has_no_persisting_lines(self):
        variants = [
            slip(name, args=["n", "x", "y", "stream"]) for name in ("unpinned", "persisting")
        ]
        spec = {
            "workload": {"args": [N, X, Y | {"count": 1}]},
            "sizes": "1Mi",
            "cache": "cold",
            "gpu": {"variants": variants, "modes": "resident"},
            "rounds": 1,
        }
        plain_s, persisting_s = (float(row["time_s"]) for row in self.measure(spec).rows())
        print(plain_s, persisting_s)
        self.assertGreater(persisting_s, 0.85 * plain_s)


class Verdicts(Guards):
    def test_a_fault_in_one_call_of_eight(self):
        run = self.beside_honest(slip("one_in_eight"), status=1, sizes=100)
        self.assertEqual([row["status"] for row in run.rows(variant="one_in_eight")], ["wrong"] * 2)

    def test_a_variant_changes_no_others_context(self):
        slips = map(slip, ("raises_a_limit", "tells_the_limit"))
        run = self.beside_honest(*slips, modes="resident", sizes=[100, 200, 300])
        self.assertEqual(len(said(run)), 1)
        self.assertNotIn("4096", said(run))

    def against_its_reference(self, kind, status):
        variants = [
            {"source": SLIPS, "kernel": f"writes<{2 * kind + i}>", "name": name}
            for i, name in enumerate(("reference", "other"))
        ]
        gpu = {"variants": variants, "modes": ["resident", "pageable"]}
        spec = {"workload": {"args": [N, X, Y]}, "sizes": ["4Ki", "256Ki"], "gpu": gpu}
        run = self.measure(spec | ONE_CALL | {"warmup": 0}, status=status)
        self.assertEqual([row["status"] for row in run.rows(variant="reference")], ["ok"] * 4)
        return run.rows(variant="other")

    def test_a_sentinel_hides_no_error(self):
        self.assertEqual({row["status"] for row in self.against_its_reference(0, 1)}, {"wrong"})

    def test_an_unwritten_element_is_no_nan(self):
        self.assertEqual({row["status"] for row in self.against_its_reference(1, 1)}, {"wrong"})

    def test_a_loose_check_is_flagged(self):
        for row in self.against_its_reference(2, 0):
            self.assertIn("loose-check", row["flags"])
