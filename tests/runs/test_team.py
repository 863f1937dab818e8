"""A plug-in on the team: when its threads spin, where they run, and what the guards make of it."""

import os
import unittest

from support.own import OwnTest, said
from support.program import NO_GPU, ON_ONE_CORE, ONE_CALL, SOURCE

# Each thread says how it ran in the last call. Loading the module changes the rounding.
PLUG_IN = """#define _GNU_SOURCE
#include <fenv.h>
#include <omp.h>
#include <sched.h>
#include "gpuexp.h"

static int spins;
static gx_answer last[2];

__attribute__((constructor)) static void round_down(void) { fesetround(FE_DOWNWARD); }

static const char *shape(gx_point *point) {
    point->add_buffer(point, "x", GX_U32, GX_INOUT, point->size);
    return NULL;
}

static void fill(const gx_call *call) {
    for (uint64_t i = 0; i < call->point->size; i++)
        ((uint32_t *)call->buf[0])[i] = (uint32_t)(call->seed + i);
}

static void triple(const gx_call *call, uint32_t thread, gx_answer *answer) {
    uint64_t size = call->point->size;
    for (uint64_t i = size * thread / call->threads; i < size * (thread + 1) / call->threads; i++)
        ((uint32_t *)call->buf[0])[i] *= 3;
    answer->value[0].i = sched_getcpu();
    answer->value[1].i = fegetround() == FE_DOWNWARD;
}

static const char *run(gx_call *call) {
    const gx_answer *answers = gx_team_run(call, triple);
    for (uint32_t thread = 0; thread < call->threads; thread++)
        last[thread] = answers[thread];
    spins = omp_in_parallel();
    return NULL;
}

static void tell(gx_call *call) {
    fprintf(stderr, "said %s, on %s, rounding %s\\n", spins ? "spinning" : "in regions",
            last[0].value[0].i == last[1].value[0].i ? "one core" : "two cores",
            last[0].value[1].i && last[1].value[1].i ? "down" : "as usual");
}

static const gx_workload workload = {.shape = shape, .fill = fill, .reference = run};
static const gx_variant variants[] = {
    {.name = "team", .flags = GX_THREADS | GX_TEAM, .run = run, .teardown = tell},
    {.name = "regions", .flags = GX_THREADS, .run = run, .teardown = tell},
    {0}};
GX_MODULE("triple", &workload, variants, NULL);
"""


@unittest.skipIf(len(os.sched_getaffinity(0)) < 2, "needs two cores")
class Team(OwnTest):
    def ran(self, variant="team", env=None, flags="", **options):
        self.build_library("triple.so", PLUG_IN, "-fopenmp", "-lm", f"-I{SOURCE}/runner/include")
        spec = {"workload": "triple.so", "sizes": 1000, "gpu": "none"} | ONE_CALL
        spec |= {"cpu": {"variants": variant, "threads": 2}}
        run = self.measure(spec, env=env or NO_GPU | {"GPUEXP_DEVICE": None}, **options)
        self.assert_all_ok(run)
        self.assertEqual(
            {"extra-threads", "oversubscribed"} & set(run.row()["flags"].split(";")),
            set(flags.split()),
        )
        return said(run)

    def test_threads_spin_on_their_own_cores_with_the_variants_rounding(self):
        self.assertIn("spinning, on two cores, rounding down", self.ran())

    def test_without_the_flag_each_run_is_a_region(self):
        self.assertEqual({line.split(",")[0] for line in self.ran("regions")}, {"in regions"})

    def test_threads_that_share_a_core_do_not_spin(self):
        lines = self.ran(prefix=ON_ONE_CORE, flags="oversubscribed")
        self.assertEqual(lines, {"in regions, on one core, rounding down"})

    def test_threads_do_not_spin_on_the_scripted_clock(self):
        self.assertEqual({line.split(",")[0] for line in self.ran(env=NO_GPU)}, {"in regions"})
