#include "sweep/order.h"

#include "analyse/contest.h"

static void shuffle(GPtrArray *items, GRand *random)
{
    for (guint left = items->len; left > 1; left--) {
        gint32 chosen = g_rand_int_range(random, 0, (gint32)left);
        void *swapped = items->pdata[chosen];
        items->pdata[chosen] = items->pdata[left - 1];
        items->pdata[left - 1] = swapped;
    }
}

bool order_wants(const Run *run, size_t index, uint32_t round)
{
    const char *reason = NULL;
    Status status = case_status(run, index, &reason);
    return (status == STATUS_OK || status == STATUS_PENDING) &&
           run_rounds(run, index)->len < round &&
           round <= run_rounds_wanted(run, run_case(run, index));
}

static int compare_sizes(const void *a, const void *b)
{
    const Case *first = (*(GPtrArray *const *)a)->pdata[0];
    const Case *second = (*(GPtrArray *const *)b)->pdata[0];
    return (first->point.size > second->point.size) - (first->point.size < second->point.size);
}

// The first round takes sizes in rising order, so that smaller ones can predict larger ones.
static GPtrArray *units_of(const Run *run, GRand *random, uint32_t round, bool of_first_calls)
{
    GPtrArray *units = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    GPtrArray *cases = NULL;
    for (size_t i = 0; i < run->cases->len; i++) {
        Case *item = run_case(run, i);
        if ((item->mode == MODE_FIRST_CALL) != of_first_calls || !order_wants(run, i, round))
            continue;
        if (!cases || !point_equal(&item->point, &((const Case *)cases->pdata[0])->point))
            g_ptr_array_add(units, cases = g_ptr_array_new());
        g_ptr_array_add(cases, item);
    }
    shuffle(units, random);
    if (round == 1)
        g_ptr_array_sort(units, compare_sizes);
    for (guint i = 0; i < units->len; i++)
        shuffle(units->pdata[i], random);
    return units;
}

GPtrArray *order_units(const Run *run, uint64_t seed, uint32_t round)
{
    g_autoptr(GRand) random =
        g_rand_new_with_seed_array((guint32[]){(guint32)seed, (guint32)(seed >> 32), round}, 3);
    GPtrArray *units = units_of(run, random, round, false);
    g_ptr_array_extend_and_steal(units, units_of(run, random, round, true));
    return units;
}
