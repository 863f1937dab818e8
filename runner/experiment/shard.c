#include "experiment/shard.h"

#include <math.h>

#include "sweep/cost.h"

typedef struct {
    const char *key;
    double cost;
    uint32_t shard;
} Part;

static const char *key_of(const Run *run, const Case *item)
{
    const Baseline *baseline = &run->baseline;
    return run_group_label(run, &item->point,
                           baseline->kind == BASELINE_PARAM ? baseline->param : NULL);
}

// By points and not by cases, whose number depends on the machine's cores and GPU.
static GPtrArray *parts_of(const Run *run, GHashTable *by_key)
{
    GPtrArray *parts = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < run->cases->len; i++) {
        const Point *point = &run_case(run, i)->point;
        if (i > 0 && point_same_problem(point, &run_case(run, i - 1)->point))
            continue;
        const char *key = key_of(run, run_case(run, i));
        Part *part = g_hash_table_lookup(by_key, key);
        if (!part) {
            g_ptr_array_add(parts, part = g_memdup2(&(Part){key}, sizeof *part));
            g_hash_table_insert(by_key, (char *)key, part);
        }
        part->cost += cost_guess_s(point);
    }
    return parts;
}

size_t shard_most_useful(const Run *run)
{
    g_autoptr(GHashTable) by_key = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) parts = parts_of(run, by_key);
    return MAX(parts->len, 1);
}

static int compare_costs(const void *a, const void *b)
{
    double first = (*(Part *const *)a)->cost;
    double second = (*(Part *const *)b)->cost;
    return (first < second) - (first > second);
}

// The dearest first, each to the shard that has the least.
void shard_keep(Run *run, uint32_t index, uint32_t count)
{
    g_autoptr(GHashTable) by_key = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) parts = parts_of(run, by_key);
    g_autofree double *loads = g_new0(double, count);
    g_autofree bool *kept = g_new(bool, run->cases->len + 1);
    g_ptr_array_sort(parts, compare_costs);
    for (guint i = 0; i < parts->len; i++) {
        Part *part = parts->pdata[i];
        for (uint32_t shard = 1; shard < count; shard++)
            part->shard = loads[shard] < loads[part->shard] ? shard : part->shard;
        loads[part->shard] += part->cost;
    }
    for (size_t i = 0; i < run->cases->len; i++)
        kept[i] = ((Part *)g_hash_table_lookup(by_key, key_of(run, run_case(run, i))))->shard + 1 ==
                  index;
    run_keep_cases(run, kept);
    run->shard = index;
    run->shard_count = count;
}
