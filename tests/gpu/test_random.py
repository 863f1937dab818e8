"""The GPU generators. The check holds `tuned` to the host's Philox, and cuRAND to statistics."""

import json

from support.program import BUILD, ONE_CALL, GpuTest

EVERY_KIND = {"distribution": ["uniform", "normal"], "type": ["f32", "f64"]}

# Random123's known answers: the key, second word first, and the counter; then the block.
KNOWN_ANSWERS = {
    "0 0 0 0 0": "6627e8d5 e169c58d bc57ac4c 9b00dbd8",
    "ffffffffffffffff ffffffff ffffffff ffffffff ffffffff": "408f276d 41c83b0e a20bc7c6 6d5451fd",
    "299f31d0a4093822 243f6a88 85a308d3 13198a2e 03707344": "d16cfe09 94fdcceb 5001e420 24126ea1",
}


def random(sizes, params, **gpu):
    spec = {"workload": "random", "sizes": sizes, "params": params, "cpu": "none"}
    return spec | ONE_CALL | {"gpu": {"modes": "resident"} | gpu}


class Random(GpuTest):
    def test_known_answers_and_the_fast_intrinsics_on_every_word(self):
        words = " ".join(KNOWN_ANSWERS).split()
        found = json.loads(self.gpuexp(*words, program=BUILD / "tests" / "random_probe").stdout)
        print(found)
        self.assertEqual(found["blocks"], list(KNOWN_ANSWERS.values()))
        self.assertTrue(0 < found["normal_share"] < 1, found)
        self.assertTrue(0 < found["radius_error"] < 1e-3, found)

    def test_edge_sizes(self):
        variants = ["philox", "xorwow", "tuned", {"name": "per-element", "max_size": 5}]
        spec = random([1, 2, 5, 2047, 3_000_001], EVERY_KIND, variants=variants, modes="pinned")
        run = self.measure(spec)
        outcomes = {(row["variant"], row["status"]) for row in run.rows() if row["status"] != "ok"}
        self.assertEqual(outcomes, {("per-element", "skipped")})
        self.assertEqual(len(run.rows(status="skipped")), 8)

    def test_any_block_and_grid(self):
        launches = {"block": [7, 1024], "grid": ["auto", 3, 1000]}
        self.assert_all_ok(self.measure(random(500_003, EVERY_KIND, variants="tuned", **launches)))

    def test_indices_on_both_sides_of_31_bits(self):
        spec = random(2**31 + 2**20 + 3, {"distribution": "normal"})
        run = self.measure(spec | {"cpu": {"variants": "tuned", "threads": "all"}})
        if all("memory" in row["reason"] for row in run.rows(device="gpu")):
            self.skipTest("it needs 11 GB on the host and on the GPU")
        self.assert_all_ok(run)
