// What a worker is asked to measure, and how.
#ifndef RECORD_TASK_H
#define RECORD_TASK_H

#include "record/binding.h"
#include "record/case.h"

typedef enum { CACHE_WARM, CACHE_COLD } CachePolicy;
typedef enum { WARMUP_AUTO, WARMUP_CALLS, WARMUP_SECONDS } WarmupKind;

extern const char *const cache_names[];

typedef struct {
    uint32_t rounds;
    uint32_t repetitions; // zero: auto
    WarmupKind warmup;
    double warmup_amount;
    CachePolicy cache;
    double timeout_s, skip_above_s;
    uint64_t seed;
} Method;

typedef struct {
    Case item;
    Method method;
    uint32_t round;
    uint32_t cores;         // the threads that filling and checking may use
    double expected_s;      // a call's time, by earlier rounds or smaller sizes; or NaN
    uint32_t slow_laps;     // in those, how long the slow start was
    const Binding *binding; // in the parent; a worker keeps it in its Module
    bool is_for_profiler;
} Task;

// What a worker is doing, as its pulse shows it.
typedef enum {
    PHASE_START,
    PHASE_DATA,
    PHASE_SETUP,
    PHASE_CALL,
    PHASE_REFERENCE,
    PHASE_COUNT
} Phase;

json_t *task_to_json(const Task *task);
Task task_from_json(const json_t *object);

#endif
