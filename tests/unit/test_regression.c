// Nightly suites of 200 cases, simulated from 40 real rounds, with 2% more between nights. A night
// is five consecutive rounds, so the machine's drift is in it. The constants were fitted on
// data/histogram-rounds.csv with seeds from 0, so the tests take another recording and other seeds.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "analyse/decision.h"
#include "base/statistics.h"
#include "base/text.h"
#include "support/unit.h"

enum { RECORDED_ROUNDS = 40, SIZES = 15, RECORDED_SERIES = 5, ROUNDS = 5, CASES = 200 };
enum { SERIES = (CASES + SIZES - 1) / SIZES, STARTS = RECORDED_ROUNDS / ROUNDS, MOST_RUNS = 120 };
enum { TRIALS = 1000 };

typedef struct {
    const char *path;
    guint32 first_seed;
    double logs[RECORDED_SERIES][SIZES][RECORDED_ROUNDS];
} Noise;

static Noise fitted = {TEST_DATA "/histogram-rounds.csv", 0};
static Noise held_out = {TEST_DATA "/steady-rounds.csv", 10000};

static void read_noise(Noise *noise)
{
    static const char *const names[] = {"cpu1", "cpu16", "resident", "pinned", "pageable", NULL};
    g_autofree char *text = NULL;
    assert_true(g_file_get_contents(noise->path, &text, NULL, NULL));
    g_auto(GStrv) rows = g_strsplit(g_strstrip(text), "\n", -1);
    for (char **row = rows + 1; *row; row++) {
        g_auto(GStrv) cells = g_strsplit(*row, ",", -1);
        noise->logs[name_index(names, cells[2])][ilogb(strtod(cells[1], NULL) / 1024)]
                   [strtol(cells[0], NULL, 10) - 1] = log(strtod(cells[3], NULL));
    }
}

static int read_recordings(G_GNUC_UNUSED void **state)
{
    read_noise(&fitted);
    read_noise(&held_out);
    return 0;
}

static double normal(GRand *random)
{
    return sqrt(-2 * log(1 - g_rand_double(random))) * cos(2 * G_PI * g_rand_double(random));
}

typedef struct {
    const Noise *noise;
    GRand *random;
    History history;
    double past[CASES][MOST_RUNS];
    int blocks[SERIES][STARTS]; // each series takes the recording's eighths in an order of its own
    int offsets[SERIES];
} Suite;

// As results.csv has it: the error's variance is floored at its series' median.
static void measure(const Suite *suite, size_t run, LogTime *readings)
{
    for (size_t series = 0; series < SERIES; series++) {
        Estimate estimates[SIZES];
        double variances[SIZES];
        int start = suite->offsets[series] + ROUNDS * suite->blocks[series][run % STARTS];
        for (size_t size = 0; size < SIZES; size++) {
            double logs[ROUNDS];
            for (int round = 0; round < ROUNDS; round++)
                logs[round] =
                    suite->noise
                        ->logs[series % RECORDED_SERIES][size][(start + round) % RECORDED_ROUNDS];
            estimates[size] = estimate_of(logs, ROUNDS);
            variances[size] = estimates[size].variance;
        }
        for (size_t size = 0; size < SIZES && series * SIZES + size < CASES; size++)
            readings[series * SIZES + size] =
                (LogTime){estimates[size].mean,
                          sqrt(fmax(variances[size], median_of(variances, SIZES)) / ROUNDS)};
    }
}

static Track *track_at(const Suite *suite, size_t index)
{
    return &g_array_index(suite->history.tracks, Track, index);
}

// A second measurement has the night's own luck, and other rounds.
static Suite *suite_new(const Noise *noise, guint32 trial, size_t runs, bool confirms)
{
    Suite *suite = g_new0(Suite, 1);
    LogTime readings[CASES];
    LogTime again[CASES];
    suite->noise = noise;
    suite->random = g_rand_new_with_seed(noise->first_seed + trial);
    suite->history = (History){g_array_new(FALSE, TRUE, sizeof(Track)), runs, 0, 0.05};
    g_array_set_size(suite->history.tracks, CASES);
    for (size_t series = 0; series < SERIES; series++) {
        suite->offsets[series] = g_rand_int_range(suite->random, 0, RECORDED_ROUNDS);
        for (int i = 0; i < STARTS; i++) {
            int other = g_rand_int_range(suite->random, 0, i + 1);
            suite->blocks[series][i] = suite->blocks[series][other];
            suite->blocks[series][other] = i;
        }
    }
    measure(suite, runs + 1, again);
    for (size_t run = 0; run <= runs; run++) {
        measure(suite, run, readings);
        for (size_t i = 0; i < CASES; i++) {
            Track *track = track_at(suite, i);
            double night = 0.02 * normal(suite->random);
            *track = (Track){NULL,
                             text_format("%zu", i / SIZES),
                             i / SIZES % RECORDED_SERIES >= 2,
                             {readings[i].log_s + night, readings[i].error},
                             {confirms ? again[i].log_s + night : NAN, NAN},
                             suite->past[i],
                             track->now.error};
            suite->past[i][run] = track->now.log_s;
        }
    }
    return suite;
}

static void suite_free(Suite *suite)
{
    g_rand_free(suite->random);
    g_array_unref(suite->history.tracks);
    g_free(suite);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Suite, suite_free)

static Decision decide(const Suite *suite, size_t index)
{
    return decision_make(&(Evidence){track_at(suite, index), suite->history.threshold});
}

static size_t count_slower(const Suite *suite, size_t first, size_t count)
{
    size_t slower = 0;
    limits_find(&suite->history);
    for (size_t i = first; i < first + count; i++)
        slower += decide(suite, i).change == CHANGE_SLOWER;
    return slower;
}

// The percentage of trials that fail, when `count` cases of one series are slowed by `factor`.
static double percent_caught(const Noise *noise, size_t runs, bool confirms, size_t count,
                             double factor)
{
    size_t caught = 0;
    for (guint32 trial = 0; trial < TRIALS; trial++) {
        g_autoptr(Suite) suite = suite_new(noise, trial, runs, confirms);
        size_t first = count == 1 ? trial % CASES : count == SIZES ? trial % 10 * SIZES : 0;
        for (size_t i = first; i < first + count; i++) {
            track_at(suite, i)->now.log_s += log(factor);
            track_at(suite, i)->again.log_s += log(factor);
        }
        caught += count_slower(suite, first, count) > 0;
    }
    print_message("%zu earlier runs%s, %zu cases times %g: %.1f%% fail\n", runs,
                  confirms ? ", confirmed" : "", count, factor, 100.0 * (double)caught / TRIALS);
    return 100.0 * (double)caught / TRIALS;
}

TEST(the_manual_gives_the_false_alarms_as_measured)
{
    g_autofree char *page = NULL;
    assert_true(g_file_get_contents(TEST_DATA "/../../docs/figures.md", &page, NULL, NULL));
    for (int confirms = 0; confirms < 2; confirms++) {
        const char *row = text_format("| if %s | %.1f%% | %.1f%% |",
                                      confirms ? "suspects are measured again" : "they are not",
                                      percent_caught(&fitted, 6, confirms, CASES, 1),
                                      percent_caught(&held_out, 6, confirms, CASES, 1));
        if (!strstr(page, row))
            fail_msg("docs/figures.md lacks the row %s", row);
    }
}

TEST(a_history_catches_a_slower_variant_and_a_slower_case)
{
    double caught[] = {percent_caught(&held_out, 6, true, SIZES, 1.2),
                       percent_caught(&held_out, 6, true, SIZES, 1.1),
                       percent_caught(&held_out, 6, true, 1, 1.3)};
    assert_true(caught[0] >= 95 && caught[1] >= 80 && caught[2] >= 85);
}

TEST(two_runs_are_corrected_for_the_number_of_cases)
{
    double caught[] = {percent_caught(&held_out, 1, false, CASES, 1),
                       percent_caught(&held_out, 1, false, SIZES, 1.2)};
    assert_true(caught[0] <= 5 && caught[1] >= 95);
}

TEST(a_drift_of_a_fifth_of_a_percent_a_night_is_caught)
{
    enum { RUNS = 100, FIRST = 2 * SIZES };
    g_autoptr(Suite) suite = suite_new(&held_out, 1, RUNS, false);
    for (size_t i = FIRST; i < FIRST + SIZES; i++) {
        for (size_t run = 0; run < RUNS; run++)
            suite->past[i][run] += 0.002 * (double)run;
        track_at(suite, i)->now.log_s += 0.002 * RUNS;
    }
    assert_int_equal(count_slower(suite, FIRST, SIZES), SIZES);
    assert_non_null(strstr(decide(suite, FIRST).note, "against the first runs"));
    suite->history.first_run = RUNS - 1;
    assert_int_equal(count_slower(suite, FIRST, SIZES), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_manual_gives_the_false_alarms_as_measured),
        cmocka_unit_test(a_history_catches_a_slower_variant_and_a_slower_case),
        cmocka_unit_test(two_runs_are_corrected_for_the_number_of_cases),
        cmocka_unit_test(a_drift_of_a_fifth_of_a_percent_a_night_is_caught),
    };
    return cmocka_run_group_tests(tests, read_recordings, NULL);
}
