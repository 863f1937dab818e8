#include "record/run.h"

#include <string.h>

#include "base/text.h"

Run *run_new(void)
{
    Run *run = g_new0(Run, 1);
    run->cases = g_array_new(FALSE, FALSE, sizeof(Case));
    run->measured = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    run->fingerprints = json_object();
    return run;
}

void run_free(Run *run)
{
    if (!run)
        return;
    g_array_unref(run->cases);
    g_ptr_array_unref(run->measured);
    json_decref(run->origin);
    json_decref(run->fingerprints);
    g_free(run);
}

void run_set_case(Run *run, size_t index, const Case *item)
{
    *run_case(run, index) = *item;
    run->most_chosen_rounds = MAX(run->most_chosen_rounds, item->rounds);
}

void run_add_case(Run *run, const Case *item)
{
    g_array_set_size(run->cases, run->cases->len + 1);
    run_set_case(run, run->cases->len - 1, item);
    g_ptr_array_add(run->measured, g_array_new(FALSE, FALSE, sizeof(Round)));
}

void run_keep_cases(Run *run, const bool *kept)
{
    guint count = 0;
    for (size_t i = 0; i < run->cases->len; i++)
        if (kept[i])
            *run_case(run, count++) = *run_case(run, i);
    g_array_set_size(run->cases, count);
    g_ptr_array_set_size(run->measured, (gint)count);
}

typedef struct {
    size_t group;
    Case item;
    GArray *rounds;
} Entry;

static int compare_entries(const void *a, const void *b)
{
    const Entry *first = a;
    const Entry *second = b;
    if (first->group != second->group)
        return first->group < second->group ? -1 : 1;
    return (first->item.point.size > second->item.point.size) -
           (first->item.point.size < second->item.point.size);
}

void run_sort_cases(Run *run)
{
    g_autoptr(GHashTable) groups = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) entries = g_array_sized_new(FALSE, FALSE, sizeof(Entry), run->cases->len);
    for (size_t i = 0; i < run->cases->len; i++) {
        const char *label = run_group_label(run, &run_case(run, i)->point, NULL);
        if (!g_hash_table_contains(groups, label))
            g_hash_table_insert(groups, (char *)label, run_case(run, i));
        Entry entry = {run_index_of(run, g_hash_table_lookup(groups, label)), *run_case(run, i),
                       run_rounds(run, i)};
        g_array_append_val(entries, entry);
    }
    g_array_sort(entries, compare_entries);
    for (size_t i = 0; i < run->cases->len; i++) {
        *run_case(run, i) = g_array_index(entries, Entry, i).item;
        run->measured->pdata[i] = g_array_index(entries, Entry, i).rounds;
    }
}

// "block=256" or "grid=8"; NULL where the variant chooses.
static const char *launch_part(const Case *item, bool of_grid)
{
    const char *grid = item->launch ? strstr(item->launch, "grid=") : NULL;
    if (of_grid || !item->launch || grid == item->launch)
        return of_grid ? text_keep(grid) : NULL;
    return grid ? text_format("%.*s", (int)(grid - 1 - item->launch), item->launch) : item->launch;
}

void run_find_swept_launches(Run *run)
{
    for (int of_grid = 0; of_grid < 2; of_grid++) {
        g_autoptr(GHashTable) firsts = g_hash_table_new(NULL, NULL);
        g_autoptr(GHashTable) swept = g_hash_table_new(NULL, NULL);
        for (size_t i = 0; i < run->cases->len; i++) {
            const Case *item = run_case(run, i);
            char *variant = (char *)case_variant_name(item);
            if (!g_hash_table_contains(firsts, variant))
                g_hash_table_insert(firsts, variant, (char *)launch_part(item, of_grid));
            else if (g_hash_table_lookup(firsts, variant) != launch_part(item, of_grid))
                g_hash_table_add(swept, variant);
        }
        for (size_t i = 0; i < run->cases->len; i++) {
            Case *item = run_case(run, i);
            const char *part = launch_part(item, of_grid);
            if (g_hash_table_contains(swept, case_variant_name(item)))
                item->swept_launch = text_add_word(item->swept_launch, "\n",
                                                   part      ? part
                                                   : of_grid ? "grid=auto"
                                                             : "block=auto");
        }
    }
}

const char *run_group_label(const Run *run, const Point *point, const char *omitted)
{
    g_autoptr(GString) label = g_string_new("");
    for (size_t i = 0; run->param_names[i]; i++) {
        const char *name = run->param_names[i];
        if (name != omitted && name_index(run->swept_names, name) >= 0)
            g_string_append_printf(label, "%s%s = %s", label->len ? ", " : "", name,
                                   point->params[i]);
    }
    return text_keep(label->str);
}

const char *run_series_key(const Run *run, const Case *item, const char *omitted_param)
{
    return text_format("%s|%u|%s|%u|%s|%u", run_group_label(run, &item->point, omitted_param),
                       item->device, item->variant, item->threads, item->launch ? item->launch : "",
                       item->mode);
}

const char *time_now_utc(void)
{
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *text = g_date_time_format(now, "%Y-%m-%dT%H:%M:%S.%fZ");
    return text_keep(text);
}

bool run_has_one_size(const Run *run)
{
    for (size_t i = 1; i < run->cases->len; i++) {
        const Point *point = &run_case(run, i)->point;
        const Point *previous = &run_case(run, i - 1)->point;
        if (point->size != previous->size &&
            run_group_label(run, point, NULL) == run_group_label(run, previous, NULL))
            return false;
    }
    return true;
}
