// What one round found out about one case.
#ifndef RECORD_ROUND_H
#define RECORD_ROUND_H

#include <stdint.h>

#include "base/fields.h"

typedef enum {
    STATUS_OK,
    STATUS_SKIPPED,
    STATUS_WRONG,
    STATUS_CRASHED,
    STATUS_TIMEOUT,
    STATUS_PENDING,
} Status;

extern const char *const status_names[];

static inline bool status_is_failure(Status status)
{
    return status == STATUS_WRONG || status == STATUS_CRASHED || status == STATUS_TIMEOUT;
}

#define FLAG_UNSETTLED "unsettled"
#define FLAG_SHORT_WARMUP "short-warmup"
#define FLAG_AFTER_TIMEOUT "after-timeout" // on a round skipped because a smaller size timed out
#define FLAG_SYNCHRONISES "synchronises"
#define FLAG_OTHER_STREAM "other-stream"
#define FLAG_OVERSUBSCRIBED "oversubscribed"
#define FLAG_BASELINE_INCOMPLETE "baseline-incomplete"
#define FLAG_PARTIAL "partial"
#define FLAG_IMPRECISE "imprecise"
#define FLAG_CPU_LOAD "cpu-load"
#define FLAG_CPU_STEAL "cpu-steal"
#define FLAG_GPU_SHARED "gpu-shared"
#define FLAG_GPU_THROTTLED "gpu-throttled"
#define FLAG_REFINED "refined"
#define FLAG_BEATS_HARDWARE "beats-hardware"
#define FLAG_TENSOR_CORES "tensor-cores" // a variant's own word

#define SKIPPED_BY_PREDICTION "smaller sizes predict" // how such a reason begins

// The steps of a call, each timed by itself. NaN where it has no such step, or was not split.
typedef struct {
    double load_s, context_s, allocation_s, handles_s; // of a first call
    double upload_s, call_s, download_s;
    double upload_bytes, download_bytes;
} Steps;

typedef struct {
    const char *case_id;
    uint32_t round; // from 1
    const char *started;
    Status status;
    const char *reason, *flags;
    uint32_t samples, calls; // a sample is the mean of `calls` calls
    uint32_t visits;         // among which the samples are shared
    double median_s, min_s, max_s, device_time_s, first_call_s;
    Steps steps;
    uint64_t warmup_calls;
    double prepare_s, verify_s, warmup_s, sampling_s; // where the round's own time went
    double setup_s;     // the first visit's, which is a part of prepare_s
    uint32_t slow_laps; // of the warm-up, for planning later rounds
} Round;

extern const Field round_fields[];

// A round with no figures.
Round round_without_times(Status status, const char *reason);

double round_own_time_s(const Round *round); // from preparing to the last check

// Adds each of `more`, a list joined by semicolons, to `flags`.
const char *flags_add(const char *flags, const char *more);
bool flags_have(const char *flags, const char *flag);

#endif
