// Whether cases have become slower than in earlier runs. Fed only numbers.
#ifndef ANALYSE_REGRESSION_H
#define ANALYSE_REGRESSION_H

#include "analyse/estimate.h"
#include "record/round.h"

typedef enum {
    CHANGE_SAME,
    CHANGE_FASTER,
    CHANGE_SLOWER,
    CHANGE_UNCLEAR,
    CHANGE_MISSING,
    CHANGE_NEW,
    CHANGE_COUNT,
} Change;

extern const char *const change_names[];

// One run's time for a case. Both are NaN if it has none.
typedef struct {
    double log_s, error; // the standard error of that logarithm
} Reading;

// One case through all the runs.
typedef struct {
    const char *id;
    const char *series; // the same for cases that differ only in size
    uint32_t device;
    Reading now, again; // `again` is a second measurement, if it was a suspect
    double *past;       // the log of its time in each earlier run, oldest first; or NaN
    double last_error;  // of the latest of those, where that is known
    double drift;       // of its kind on this host, as a standard deviation

    // The judgement.
    Change change;
    double usual_s;
    Interval ratio;
    bool is_suspect; // it, or its series, was slower the first time
    bool by_series;  // it is slower only on the evidence of its whole series
    bool by_drift;   // it is slower only against the first runs
} Track;

typedef struct {
    GArray *tracks;   // of Track
    size_t runs;      // the length of each `past`
    size_t first_run; // the one last accepted as normal: those before it only show the noise
    double threshold; // 0.05
} History;

// A case with no time now is CHANGE_MISSING if it ever had one, for the caller to weigh.
void regression_judge(const History *history);

#endif
