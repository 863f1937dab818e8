// A run folder's primary files, from which all the others are derived.
#ifndef STORE_STORE_H
#define STORE_STORE_H

#include "base/error.h"
#include "record/run.h"

#define ALL_CASES_FILE "all-cases.csv" // a shard's record of the whole plan

typedef struct {
    const char *case_id;
    uint32_t round, sample;
    double time_s;
} Sample;

// Writes spec.yaml, run.json, cases.csv, and the headers of rounds.csv and samples.csv.
bool store_begin(const char *folder, const Run *run, const char *spec_text, bool keeps_samples,
                 GError **error);

bool store_cases(const char *folder, const Run *run, GError **error); // again, once it has more

// One point's rounds go in one write. `samples` is a GArray of Sample, or NULL.
bool store_append(const char *folder, const GArray *rounds, const GArray *samples, GError **error);

// Sets `cut_short` if the last row of rounds.csv was cut off, and has been left out. A finished
// run that has lost rounds reads as an interrupted one.
Run *store_read(const char *folder, bool *cut_short, GError **error);

bool store_has_samples(const char *folder);
bool store_read_all_cases(const char *folder, Run *run, GError **error); // into a run with none

// Leaves only whole rows, and only the samples of rounds that are there, so that more can follow.
bool store_mend(const char *folder, const Run *run, GError **error);

// Adds another folder's rounds and samples, in their order.
bool store_append_run(const char *folder, const char *from, GError **error);

// Writes a GArray of records as a CSV file, with a column for each of the run's parameters.
bool store_table(const char *folder, const char *name, const Field *fields, const Run *run,
                 const GArray *records, GError **error);

#endif
