#include "present/fastest.h"

#include <math.h>

#include "base/text.h"

typedef enum { CLAIM_LEADS, CLAIM_WINS_SOMEWHERE, CLAIM_TRAILS, CLAIM_NONE } Claim;

typedef struct {
    size_t line;
    Claim claim;
    bool has_won, is_baseline;
    double behind; // the log of its last time, over the best there
} Candidate;

static const char *contest_of(const LinePoint *at)
{
    return text_format("%u %u %g", at->item->device, at->item->mode, at->x);
}

static int compare_claims(const void *a, const void *b)
{
    const Candidate *first = a;
    const Candidate *second = b;
    if (first->claim != second->claim)
        return first->claim < second->claim ? -1 : 1;
    if (first->behind != second->behind)
        return first->behind < second->behind ? -1 : 1;
    return first->line < second->line ? -1 : 1;
}

static GHashTable *winners_of(const GArray *points)
{
    GHashTable *winners = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < points->len; i++) {
        LinePoint *at = &g_array_index(points, LinePoint, i);
        const LinePoint *best = g_hash_table_lookup(winners, contest_of(at));
        if (!best || at->point->time.mean < best->point->time.mean)
            g_hash_table_insert(winners, (char *)contest_of(at), at);
    }
    return winners;
}

bool *fastest_lines(const GArray *points, size_t lines, size_t room)
{
    g_autoptr(GHashTable) winners = winners_of(points);
    g_autofree Candidate *candidates = g_new(Candidate, lines + 1);
    for (size_t line = 0; line < lines; line++)
        candidates[line] = (Candidate){line, CLAIM_NONE};
    for (guint i = 0; i < points->len; i++) {
        const LinePoint *at = &g_array_index(points, LinePoint, i);
        const LinePoint *best = g_hash_table_lookup(winners, contest_of(at));
        Candidate *own = &candidates[at->line];
        own->behind = at->point->time.mean - best->point->time.mean;
        own->has_won |= best == at;
        own->is_baseline |= at->point->is_baseline;
        own->claim = own->has_won ? CLAIM_WINS_SOMEWHERE : CLAIM_TRAILS;
        own->claim = best == at || own->is_baseline ? CLAIM_LEADS : own->claim;
    }
    qsort(candidates, lines, sizeof *candidates, compare_claims);
    bool *is_kept = g_new0(bool, lines + 1);
    for (size_t i = 0; i < MIN(lines, room); i++)
        is_kept[candidates[i].line] = candidates[i].claim != CLAIM_NONE;
    return is_kept;
}
