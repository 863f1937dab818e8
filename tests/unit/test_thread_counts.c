#include "base/text.h"
#include "support/made_up_run.h"
#include "support/unit.h"
#include "sweep/policies.h"

enum { CORES = 16, ROUNDS = 3 };

static void add_case(Run *run, uint64_t size, uint32_t threads, double call_s, double cores_used)
{
    Case item = {.point.size = size,
                 .device = threads ? GX_CPU : GX_GPU,
                 .variant = text_keep("own"),
                 .threads = threads,
                 .mode = threads ? MODE_CPU : MODE_RESIDENT};
    item.id = case_make_id(&item, run->workload, run->param_names);
    run_add_case(run, &item);
    for (uint32_t i = 0; i < ROUNDS; i++) {
        Round round = round_without_times(STATUS_OK, NULL);
        round.round = round.batch = i + 1;
        round.median_s = call_s * (1 + 0.01 * ((i + threads) % ROUNDS));
        round.cores_used = cores_used;
        round.prepare_s = round.verify_s = round.warmup_s = round.sampling_s = 1e-3;
        run_add_round(run, run->cases->len - 1, &round);
    }
}

typedef struct {
    guint added_counts, cpu_cases_with_more_rounds;
} Wanted;

// The variant takes as long on all the cores as on one, and meets the GPU between the two sizes.
static Wanted wanted_where_it_uses(double cores_used)
{
    g_autoptr(Run) run = empty_run(2 * ROUNDS);
    run->is_race = true;
    run->machine.cpu.cores = CORES;
    for (uint64_t size = 1000; size <= 4000; size *= 4) {
        add_case(run, size, 1, 1e-8 * (double)size, 1);
        add_case(run, size, CORES, 1e-8 * (double)size, cores_used);
        add_case(run, size, 0, 2e-5, NAN);
    }
    SweepRequest request = {{{run, .code = &(Code){0}}}, 1, .stop_at_s = INFINITY};
    g_autoptr(Proposal) proposal = proposal_new(&request);
    propose_race(proposal);
    propose_near_crossings(proposal);
    propose_more_threads(proposal);
    return (Wanted){proposal->additions->len, (proposal->more[0] > 0) + (proposal->more[1] > 0)};
}

TEST(a_variant_that_uses_its_threads_gets_the_counts_between)
{
    Wanted wanted = wanted_where_it_uses(CORES);
    assert_int_equal(wanted.added_counts, 2 * 3);
    assert_int_equal(wanted.cpu_cases_with_more_rounds, 2);
}

TEST(one_that_ignores_them_races_as_one_case)
{
    Wanted wanted = wanted_where_it_uses(1);
    assert_int_equal(wanted.added_counts, 0);
    assert_int_equal(wanted.cpu_cases_with_more_rounds, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_variant_that_uses_its_threads_gets_the_counts_between),
        cmocka_unit_test(one_that_ignores_them_races_as_one_case),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
