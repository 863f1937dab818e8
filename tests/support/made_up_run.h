// A run that no program measured, for a test to fill with cases and rounds.
#ifndef TESTS_MADE_UP_RUN_H
#define TESTS_MADE_UP_RUN_H

#include "record/run.h"

static inline Run *empty_run(uint32_t rounds)
{
    Run *run = run_new();
    run->workload = "test";
    run->rounds = rounds;
    run->baseline.kind = BASELINE_BEST;
    run->machine = (Machine){.backend = "none", .cpu.name = "test"};
    return run;
}

#endif
