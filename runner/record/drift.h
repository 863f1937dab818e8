// How far a host moves a case's time from one run to the next, beyond what a run sees of itself.
#ifndef RECORD_DRIFT_H
#define RECORD_DRIFT_H

#include "record/case.h"

// Cases of one kind lean on the host in the same way.
typedef enum {
    DRIFT_TEAM,
    DRIFT_ONE_THREAD,
    DRIFT_PAGEABLE,
    DRIFT_PINNED,
    DRIFT_RESIDENT,
    DRIFT_FIRST_CALL,
    DRIFT_KIND_COUNT,
} DriftKind;

typedef struct {
    double deviations[DRIFT_KIND_COUNT]; // standard ones, of the logarithm of a time
    uint32_t runs;                       // earlier ones that they were learnt from
} Drift;

extern const Field drift_fields[];

DriftKind drift_kind_of(const Case *item);

// What is known of shared hosts. A test device has none.
Drift drift_without_record(bool is_real);

double drift_of_time(const Drift *drift, const Case *item);
double drift_of_ratio(const Drift *drift, const Case *item, const Case *other);

#endif
