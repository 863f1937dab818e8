"""Joules a call: the scripted device's counter, and RAPL in a made-up /sys."""

from support.inside import inside, inside_spec
from support.own import ON_SCRIPTED_DEVICE, N, OwnTest, X, variant

IDLE_W, BUSY_W = 100, 400
# Each call adds 1 µJ for each element to a package's counter, which wraps, and a tenth to memory's.
DRAWING = """#include <stdio.h>
#include "scripted/scripted.h"
static void add(const char *zone, long amount) {
    char path[99];
    long count = 0;
    sprintf(path, "root/sys/class/powercap/%s/energy_uj", zone);
    FILE *file = fopen(path, "r+");
    fscanf(file, "%ld", &count);
    rewind(file);
    fprintf(file, "%012ld", (count + amount) % 20000000);
    fclose(file);
}
void drawing(long n, const float *x, float *y) {
    for (long i = 0; i < n; i++) y[i] = 2 * x[i];
    scripted_spend(5e-3);
    add("intel-rapl:0", n); add("intel-rapl:0:1", n / 10);
    add("intel-rapl:0:0", n); add("intel-rapl:1", n); add("intel-rapl-mmio:0", n);
}
"""
ZONES = {
    "intel-rapl:0": "package-0",
    "intel-rapl:0:0": "core",
    "intel-rapl:0:1": "dram",
    "intel-rapl:1": "psys",
    "intel-rapl-mmio:0": "package-0",
}
IN_PLACE = """#include "scripted/scripted.h"
static void nothing(void *unused) {}
void keeps(long n, float *x) { scripted_launch(GIVEN_STREAM, 100e-6, nothing, 0, 0); }
"""


class Energy(OwnTest):
    def setUp(self):
        super().setUp()
        for folder in ("proc", "sys/devices", "sys/fs"):
            (self.folder / "root" / folder).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / "root" / folder).symlink_to(f"/{folder}")
        self.environment |= {"GPUEXP_HOST_ROOT": str(self.folder / "root")}

    def add_zones(self):
        for zone, name in ZONES.items():
            files = {"name": name, "energy_uj": "19000000", "max_energy_range_uj": "20000000"}
            for file, text in files.items():
                self.write(f"root/sys/class/powercap/{zone}/{file}", f"{text}\n")

    def test_the_gpus_alone_gives_no_crossover(self):
        run = self.measure(inside_spec("labours", energy=True, rounds=4))
        row = run.row(device="gpu")
        for column in ("energy_j", "energy_lo_j", "energy_hi_j"):
            self.assert_near(row[column], BUSY_W * 1e-3 + IDLE_W * 10e-6)
            self.assertEqual(run.row(device="cpu")[column], "")
        self.assertEqual(sum(bool(row["energy_j"]) for row in run.table("rounds")), 3)
        self.assertEqual(run.table("energy-crossovers"), [])
        self.assertIn("no crossover in energy: this host shows no RAPL counters", run.stdout)
        self.assertIn("whole board, without the host", run.stdout)
        self.assertIn("idle power, which was 100 W", run.stdout)

    def test_both_sides_give_a_crossover(self):
        self.add_zones()
        self.write("own.c", DRAWING)
        cpu = {"variants": [variant("drawing") | ON_SCRIPTED_DEVICE], "threads": 1}
        sizes = [100_000, 200_000, 400_000, 800_000]
        run = self.measure(inside_spec("labours", energy=True, sizes=sizes, cpu=cpu))
        for row in run.rows(device="cpu"):
            self.assert_near(row["energy_j"], 1.1e-6 * int(row["size"]))
        best = run.table("energy-crossovers")[0]
        self.assertEqual((best["variant"], best["verdict"]), ("best", "wins-from"))
        self.assert_near(best["size"], 0.401 / 1.1e-6, 0.02)
        self.assertEqual(run.table("crossovers")[0]["verdict"], "always-wins")
        self.assertIn("in energy, GPU wins from 36", run.stdout)
        self.assertIn("all the host's processors and memory", run.stdout)

    def test_restoring_an_inout_array_is_taken_off(self):
        self.write("own.c", IN_PLACE)
        gpu = variant("keeps") | ON_SCRIPTED_DEVICE
        spec = inside_spec(
            gpu, args=(N, X | {"role": "inout"}), sizes="1M", energy=True, cpu="none"
        )
        self.assert_near(
            self.measure(spec).row()["energy_j"], BUSY_W * 100e-6 + IDLE_W * 10e-6, 0.02
        )

    def test_a_counter_that_cannot_be_read_is_named(self):
        self.add_zones()
        (self.folder / "root/sys/class/powercap/intel-rapl:0/energy_uj").unlink()
        run = self.measure(
            inside_spec(inside("plain"), energy=True), env={"SCRIPTED_FAIL": "energy_begin"}
        )
        self.assertEqual({row["energy_j"] for row in run.rows()}, {""})
        self.assertIn("only root may", run.stdout)
        self.assertRegex(run.stdout, "The GPU's energy was not measured.*: scripted failure")

    def test_it_is_measured_only_when_asked(self):
        run = self.measure(inside_spec("plain"))
        self.assertEqual({row["energy_j"] for row in run.rows()}, {""})
        self.assertNotIn("energy", run.stdout)
        self.assertFalse((run.folder / "energy-crossovers.csv").exists())
