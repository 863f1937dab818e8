// When warm-up ends, and how many samples follow. Fed only numbers.
#ifndef MEASURE_WARMUP_H
#define MEASURE_WARMUP_H

#include "record/task.h"

// How long a round samples a case, and how many calls it takes at least. These are guesses.
#define SAMPLING_S 4e-3
enum { MIN_SAMPLES = 3, REMEMBERED_LAPS = 32 };

typedef struct {
    WarmupKind kind;
    double amount, expected_s;
    bool is_predicted;    // the expected time comes from smaller sizes
    bool is_far_behind;   // and they showed that, so its long calls count as dear
    uint32_t slow_laps;   // as the task says
    bool process_is_warm; // the variant has run in this process before
    double quiet_s;       // how long the times must hold,
    uint32_t quiet_laps;  // and for how many laps, unless they are familiar
    double least_s;       // for a slow start that a longer watch has found
    double usual_low_s;   // where it would have ended without that; zero until then
    uint64_t laps;
    double elapsed_s;
    double call_s, lap_s; // the latest
    double low_s;         // lowered only by a clear fall
    uint64_t low_lap;
    double low_at_s, halfway_low_s;
    double early_calls_s[REMEMBERED_LAPS];
} Warmup;

Warmup warmup_begin(const Task *task, uint32_t threads, bool process_is_warm);

// For a brief visit, whose variant has had a slow start of so many laps with other settings.
void warmup_shorten(Warmup *warmup, uint32_t slow_laps);

// A lap is the calls of one sample, with the work around them. `call_s` is for one of them.
void warmup_add(Warmup *warmup, double call_s, double lap_s);
bool warmup_is_over(const Warmup *warmup);
bool warmup_ends_early(const Warmup *warmup); // at a dear call that is no quicker than the last
bool warmup_ended_falling(const Warmup *warmup);
bool warmup_was_cut_short(const Warmup *warmup); // too few calls to rule out a slow start

// Whether the slow start that earlier measurements saw is over, and the latest call took about
// their time.
bool warmup_is_familiar(const Warmup *warmup);

// Whether it waited for a slow start, though the usual warm-up had already reached the samples.
bool warmup_waited_in_vain(const Warmup *warmup, double median_s);

// How many laps, from the first on, were slower than the samples turned out to be. A call before
// the warm-up counts too, unless its time is NaN.
uint32_t warmup_slow_laps(const Warmup *warmup, double median_s, double earlier_call_s);

uint32_t calls_per_sample(double call_s, uint32_t most_calls);

// A core's speed changes every few milliseconds, so short calls are sampled in several visits with
// other cases in between. `fixed_s` is what a visit's setup and check take.
uint32_t visit_count_for(uint32_t threads, double lap_s, double fixed_s);
uint32_t sample_count_for(double lap_s, uint32_t visits); // in each visit

// Whether the samples, or a call after them, show that warm-up ended too soon.
bool call_fell(double call_s, double earlier_s);
bool samples_fell(const double *samples_s, size_t count, double warmup_low_s);

#endif
