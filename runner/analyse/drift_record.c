#include "analyse/drift_record.h"

#include <math.h>

#define ASSUMED_DEGREES 1.5 // what the figures for any shared host count for
// Runs in quick succession may all fall in one calm spell. Slower drift than they can show is taken
// to be so many times the variance that they do show, up to what is assumed of any host.
#define UNSEEN_OVER_SEEN 3.0
#define CALM_SPELL_S 600.0
#define USUAL_T 2.78 // by which five rounds' interval is wider than their standard error

typedef struct {
    DriftKind kind;
    double count, mean, squares; // of the logarithms
    double errors;               // the sum of their squares
} Repeated;

static void add_time(GHashTable *cases, const ArchivedTime *time)
{
    double noise = isnan(time->noise) ? time->time_hi_s / time->time_s - 1 : time->noise;
    if (time->status != STATUS_OK || time->was_slower || !(time->time_s > 0) || !(noise >= 0))
        return;
    if (!g_hash_table_contains(cases, time->id))
        g_hash_table_insert(cases, (char *)time->id, g_new0(Repeated, 1));
    Repeated *own = g_hash_table_lookup(cases, time->id);
    double step = log(time->time_s) - own->mean;
    own->kind = drift_kind_of(
        &(Case){.device = time->device, .threads = time->threads, .mode = time->mode});
    own->mean += step / ++own->count;
    own->squares += step * (log(time->time_s) - own->mean);
    own->errors += pow(log1p(noise) / USUAL_T, 2);
}

// A run's cases drift together, so it counts once however many it has.
void drift_record_add(DriftRecord *record, const GPtrArray *repeats, double span_s)
{
    g_autoptr(GHashTable) cases = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    for (guint run = 0; run < repeats->len; run++)
        for (guint i = 0; i < ((const GArray *)repeats->pdata[run])->len; i++)
            add_time(cases, &g_array_index((const GArray *)repeats->pdata[run], ArchivedTime, i));
    double excesses[DRIFT_KIND_COUNT] = {0};
    double weights[DRIFT_KIND_COUNT] = {0};
    double degrees[DRIFT_KIND_COUNT] = {0};
    GHashTableIter each;
    void *value = NULL;
    for (g_hash_table_iter_init(&each, cases); g_hash_table_iter_next(&each, NULL, &value);) {
        const Repeated *own = value;
        excesses[own->kind] += own->squares - (own->count - 1) * own->errors / own->count;
        weights[own->kind] += own->count - 1;
        degrees[own->kind] = fmax(degrees[own->kind], own->count - 1);
    }
    for (DriftKind kind = 0; kind < DRIFT_KIND_COUNT; kind++)
        if (weights[kind] > 0) {
            record->variance_sums[kind] += degrees[kind] * fmax(excesses[kind] / weights[kind], 0);
            record->degrees[kind] += degrees[kind];
        }
    record->runs += repeats->len > 1 ? repeats->len : 0;
    record->span_s += span_s;
}

Drift drift_record_weigh(const DriftRecord *record, Drift assumed)
{
    Drift drift = {.runs = record->runs};
    double widening = 1 + UNSEEN_OVER_SEEN * CALM_SPELL_S / (CALM_SPELL_S + record->span_s);
    for (DriftKind kind = 0; kind < DRIFT_KIND_COUNT; kind++) {
        double of_any_host = pow(assumed.deviations[kind], 2);
        double degrees = record->degrees[kind];
        double seen = record->variance_sums[kind];
        double learnt = fmax(seen, fmin(widening * seen, degrees * of_any_host));
        drift.deviations[kind] =
            sqrt((ASSUMED_DEGREES * of_any_host + learnt) / (ASSUMED_DEGREES + degrees));
    }
    return drift;
}
