#include "measure/warmup.h"

#include <math.h>

#include "base/statistics.h"

// These are guesses, but for LEAST_SAMPLE_S.
#define QUIET_S 2e-3 // the times must hold for this long, as well as for QUIET_LAPS
#define BRIEF_QUIET_LAPS 2
#define REVISIT_QUIET_S 0.5e-3
#define TEAM_REVISIT_QUIET_S 1e-3 // new threads take longer to settle
#define CLEAR_FALL 0.95           // less than this is noise
#define CLEAR_LONG_FALL 0.9       // long calls meet more of the machine's slow moments
#define SLOWER 1.03               // than the samples, for a lap of the slow start
#define STEEP_FALL 0.8
#define WORTH_A_WAIT 1.1 // a slow start that is waited for, over the samples
#define FAMILIAR 1.15    // how near the expected time
#define SUSPECT 1.5      // this far over the expected time, start-up is likelier than noise
#define LIMIT_S 10.0
#define PREDICTED_LIMIT_S 2.0
#define MEASURED_LIMIT_S 1.0
#define LEAST_SAMPLE_S 20e-6 // derived: a thousand times what reading the clock takes
#define MAX_SAMPLES 200
#define ALL_FIXED_S 20e-3 // for the setups and checks of all the visits

static bool follows_first_visit(const Task *task)
{
    return task->job == JOB_REVISIT || task->job == JOB_TRACE;
}

// A revisit or a brief visit may be short, unless the slow start is longer than QUIET_LAPS would
// rule out.
static double quiet_time_s(const Task *task, uint32_t threads)
{
    if (!(follows_first_visit(task) || task->effort == EFFORT_BRIEF) ||
        task->slow_laps >= QUIET_LAPS)
        return QUIET_S;
    return threads > 1 ? TEAM_REVISIT_QUIET_S : REVISIT_QUIET_S;
}

Warmup warmup_begin(const Task *task, uint32_t threads, bool process_is_warm)
{
    return (Warmup){.kind = task->method.warmup,
                    .amount = task->method.warmup_amount,
                    .expected_s = task->expected_s,
                    .is_predicted = task->round == 1 && !follows_first_visit(task),
                    .is_far_behind = task->round == 1 && task->effort == EFFORT_LEAST,
                    .slow_laps = task->slow_laps,
                    .process_is_warm = process_is_warm,
                    .quiet_s = quiet_time_s(task, threads),
                    .quiet_laps = QUIET_LAPS,
                    .low_s = INFINITY};
}

void warmup_shorten(Warmup *warmup, uint32_t slow_laps)
{
    warmup->quiet_laps = MIN(QUIET_LAPS, slow_laps + BRIEF_QUIET_LAPS);
}

static bool slow_start_is_over(const Warmup *warmup)
{
    return warmup->laps >= warmup->slow_laps;
}

static double limit_s(const Warmup *warmup)
{
    bool is_likely_noise =
        slow_start_is_over(warmup) && warmup->call_s < SUSPECT * warmup->expected_s;
    if (!is_likely_noise)
        return LIMIT_S;
    return warmup->is_predicted ? PREDICTED_LIMIT_S : MEASURED_LIMIT_S;
}

// Once no start-up is expected, a long call's deviation is the machine's noise, which more
// warm-up would only hide.
bool warmup_is_familiar(const Warmup *warmup)
{
    double ratio = warmup->call_s / warmup->expected_s;
    if (warmup->process_is_warm && warmup->call_s >= LONG_CALL_S)
        return slow_start_is_over(warmup) && ratio < (warmup->is_predicted ? FAMILIAR : SUSPECT);
    return slow_start_is_over(warmup) && ratio < FAMILIAR && ratio > 1 / FAMILIAR;
}

uint32_t warmup_slow_laps(const Warmup *warmup, double median_s, double earlier_call_s)
{
    uint32_t laps = 0;
    while (laps < MIN(warmup->laps, REMEMBERED_LAPS) &&
           warmup->early_calls_s[laps] > SLOWER * median_s)
        laps++;
    return laps + (laps > 0 ? !isnan(earlier_call_s) : earlier_call_s > SLOWER * median_s);
}

static bool is_quiet(const Warmup *warmup)
{
    if (warmup_is_familiar(warmup))
        return warmup->elapsed_s >= warmup->quiet_s;
    return warmup->laps - warmup->low_lap >= warmup->quiet_laps &&
           warmup->elapsed_s - warmup->low_at_s >= warmup->quiet_s;
}

void warmup_add(Warmup *warmup, double call_s, double lap_s)
{
    if (warmup->laps < REMEMBERED_LAPS)
        warmup->early_calls_s[warmup->laps] = call_s;
    warmup->laps++;
    warmup->elapsed_s += lap_s;
    warmup->call_s = call_s;
    warmup->lap_s = lap_s;
    if (call_s < (call_s >= LONG_CALL_S ? CLEAR_LONG_FALL : CLEAR_FALL) * warmup->low_s) {
        warmup->low_s = call_s;
        warmup->low_lap = warmup->laps;
        warmup->low_at_s = warmup->elapsed_s;
    }
    if (warmup->laps <= 2 || warmup->elapsed_s < limit_s(warmup) / 2)
        warmup->halfway_low_s = warmup->low_s;
    if (warmup->usual_low_s == 0 && is_quiet(warmup))
        warmup->usual_low_s = warmup->low_s;
}

static bool has_settled(const Warmup *warmup)
{
    return warmup->elapsed_s >= warmup->least_s && is_quiet(warmup);
}

bool warmup_waited_in_vain(const Warmup *warmup, double median_s)
{
    return warmup->least_s > 0 && warmup->usual_low_s > 0 &&
           warmup->usual_low_s < WORTH_A_WAIT * median_s;
}

// What earlier measurements expect is waited for, however dear.
bool warmup_ends_early(const Warmup *warmup)
{
    return warmup->kind == WARMUP_AUTO && (call_is_dear(warmup->low_s) || warmup->is_far_behind) &&
           warmup->laps > warmup->slow_laps && warmup->elapsed_s >= warmup->least_s &&
           (warmup->laps > warmup->low_lap || warmup_is_familiar(warmup)) &&
           !(warmup->call_s >= SUSPECT * warmup->expected_s);
}

bool warmup_is_over(const Warmup *warmup)
{
    if (warmup->kind == WARMUP_CALLS)
        return (double)warmup->laps >= warmup->amount;
    if (warmup->kind == WARMUP_SECONDS)
        return warmup->elapsed_s >= warmup->amount;
    return has_settled(warmup) || warmup_ends_early(warmup) || warmup->elapsed_s >= limit_s(warmup);
}

bool warmup_ended_falling(const Warmup *warmup)
{
    return warmup->kind == WARMUP_AUTO && !has_settled(warmup) && !warmup_ends_early(warmup) &&
           warmup->low_s < STEEP_FALL * warmup->halfway_low_s;
}

bool warmup_was_cut_short(const Warmup *warmup)
{
    return warmup->kind == WARMUP_AUTO && !has_settled(warmup) && limit_s(warmup) == LIMIT_S;
}

uint32_t calls_per_sample(double call_s, uint32_t most_calls)
{
    return (uint32_t)fmax(1, fmin(ceil(LEAST_SAMPLE_S / call_s), most_calls));
}

uint32_t visit_count_for(uint32_t threads, double lap_s, double fixed_s)
{
    double affordable = fmin(SAMPLING_S / lap_s, ALL_FIXED_S / fixed_s);
    if (affordable < VISITS)
        return 1;
    return threads == 1 ? (uint32_t)fmin(affordable, MOST_LONE_VISITS) : VISITS;
}

uint32_t sample_count_for(double lap_s, uint32_t visits)
{
    if (lap_s >= LONG_CALL_S)
        return 1;
    return (uint32_t)fmax(CLAMP(SAMPLING_S / lap_s, MIN_SAMPLES, MAX_SAMPLES) / visits, 1);
}

bool call_fell(double call_s, double earlier_s)
{
    return call_s < STEEP_FALL * earlier_s;
}

bool samples_fell(const double *samples_s, size_t count, double warmup_low_s)
{
    size_t third = count / 3;
    return call_fell(median_of(samples_s, count), warmup_low_s) ||
           (third >= 2 &&
            call_fell(median_of(samples_s + count - third, third), median_of(samples_s, third)));
}
