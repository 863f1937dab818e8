#include "present/plot/launch_map.h"

#include <string.h>

#include "analyse/ranking.h"
#include "base/text.h"
#include "base/units.h"
#include "present/labels.h"

enum { MAX_COLUMNS = 16, MAX_ROWS = 32 };

// As the spec wrote it, so that an expression is one row at every block and size.
static const char *setting_of(const Case *item, const char *name)
{
    const char *start = item->launch ? strstr(item->launch, text_format("%s=", name)) : NULL;
    if (!start)
        return text_keep("auto");
    start += strlen(name) + 1;
    const char *end = strstr(start, "/grid=");
    return text_one_line(
        text_format("%.*s", (int)(end ? (size_t)(end - start) : strlen(start)), start));
}

static bool is_wanted(const Subject *subject, const Result *result)
{
    const PlotStyle *style = subject->style;
    const Case *item = &result->item;
    return item->swept_launch && item->refinement == 0 &&
           (style->series_count == 0 || plot_style_shows(style, item, false) ||
            plot_style_shows(style, item, true));
}

static bool is_swept(const Case *item, const char *axis)
{
    return strstr(item->swept_launch, text_format("%s=", axis)) != NULL;
}

// With one size for each set of parameter values, and only the block or the grid swept, a map for
// each set would be a single row.
static bool params_make_rows(const Case *item, bool has_one_size_for_each)
{
    return has_one_size_for_each && !(is_swept(item, "block") && is_swept(item, "grid"));
}

// Transfers only hide what a launch changes, so the mode with the least on its clock is drawn.
// Gives a GPtrArray of Result for each variant and, unless they make its rows, each set of
// parameter values. Fills `bests`.
static GPtrArray *sweeps_of(const Subject *subject, bool has_one_size_for_each, GHashTable *bests)
{
    const Analysis *analysis = subject->sources[0].analysis;
    Mode mode = MODE_FIRST_CALL;
    for (guint i = 0; i < analysis->results->len; i++) {
        const Result *result = analysis_result(analysis, i);
        if (result->launch_rank == RANK_BEST && is_wanted(subject, result)) {
            mode = MIN(mode, result->item.mode);
            g_hash_table_insert(bests, (char *)ranking_key(analysis->run, &result->item),
                                (Result *)result);
        }
    }
    GPtrArray *sweeps = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) by_key = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < analysis->results->len; i++) {
        const Result *result = analysis_result(analysis, i);
        if (result->item.mode != mode || !is_wanted(subject, result) ||
            !g_hash_table_contains(bests, ranking_key(analysis->run, &result->item)))
            continue;
        const char *key = params_make_rows(&result->item, has_one_size_for_each)
                              ? case_variant_name(&result->item)
                              : curve_key(analysis->run, &result->item, BY_VARIANT);
        if (!g_hash_table_contains(by_key, key)) {
            g_ptr_array_add(sweeps, g_ptr_array_new());
            g_hash_table_insert(by_key, (char *)key, sweeps->pdata[sweeps->len - 1]);
        }
        g_ptr_array_add(g_hash_table_lookup(by_key, key), (Result *)result);
    }
    return sweeps;
}

static const char *label_on(const char *axis, const Case *item)
{
    return g_str_equal(axis, "size") ? text_keep(label_count(item->point.size).text)
                                     : setting_of(item, axis);
}

// The axis names a lone parameter, so its rows need only the values.
static const char *row_label(const Subject *subject, const LaunchMap *map, const Case *item)
{
    const Run *run = subject_run(subject);
    if (!map->rows_are_params)
        return label_on(map->down, item);
    if (run->swept_names[1])
        return text_one_line(run_group_label(run, &item->point, NULL));
    return text_one_line(item->point.params[name_index(run->param_names, run->swept_names[0])]);
}

static bool sweep_varies(const GPtrArray *sweep, const char *axis)
{
    const char *first = label_on(axis, &((const Result *)sweep->pdata[0])->item);
    for (guint i = 1; i < sweep->len; i++)
        if (label_on(axis, &((const Result *)sweep->pdata[i])->item) != first)
            return true;
    return false;
}

static guint place_of(GHashTable *places, GPtrArray *labels, const char *label)
{
    if (!g_hash_table_contains(places, label)) {
        g_hash_table_insert(places, (char *)label, GUINT_TO_POINTER(labels->len));
        g_ptr_array_add(labels, (char *)label);
    }
    return GPOINTER_TO_UINT(g_hash_table_lookup(places, label));
}

// Keeps `most` labels round `centre`, and gives the first one's old place.
static guint crop_labels(GPtrArray *labels, guint centre, guint most)
{
    if (labels->len <= most)
        return 0;
    guint first = MIN(centre - MIN(centre, most / 2), labels->len - most);
    g_ptr_array_remove_range(labels, 0, first);
    g_ptr_array_set_size(labels, (int)most);
    return first;
}

static void crop(LaunchMap *map)
{
    Cell centre = {0};
    for (guint i = 0; i < map->cells->len; i++)
        if (g_array_index(map->cells, Cell, i).result->launch_rank == RANK_BEST)
            centre = g_array_index(map->cells, Cell, i);
    guint left = crop_labels(map->columns, centre.column, MAX_COLUMNS);
    guint top = crop_labels(map->rows, centre.row, MAX_ROWS);
    guint kept = 0;
    for (guint i = 0; i < map->cells->len; i++) {
        Cell cell = g_array_index(map->cells, Cell, i);
        cell.column -= left; // those before the window wrap round, to beyond it
        cell.row -= top;
        if (cell.column < map->columns->len && cell.row < map->rows->len)
            g_array_index(map->cells, Cell, kept++) = cell;
    }
    map->is_cropped = kept < map->cells->len;
    g_array_set_size(map->cells, kept);
}

static void map_free(LaunchMap *map)
{
    g_ptr_array_unref(map->columns);
    g_ptr_array_unref(map->rows);
    g_array_unref(map->cells);
    g_free(map);
}

static bool is_an_axis(const LaunchMap *map, const char *name)
{
    return g_str_equal(name, map->across) || g_str_equal(name, map->down);
}

static const char *title_of(const Subject *subject, const LaunchMap *map)
{
    static const char *const settings[] = {"block", "grid"};
    const Case *item = &g_array_index(map->cells, Cell, 0).result->item;
    if (map->rows_are_params)
        return label_series(item);
    const char *group = run_group_label(subject_run(subject), &item->point, NULL);
    const char *title = text_format("%s%s%s", group, *group ? ": " : "", label_series(item));
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++)
        if (!is_an_axis(map, settings[i]) && is_swept(item, settings[i]))
            title = text_format("%s, %s %s", title, settings[i], setting_of(item, settings[i]));
    if (!is_an_axis(map, "size"))
        title = text_format("%s, size %s", title, label_on("size", item));
    return text_one_line(title);
}

static LaunchMap *map_of(const Subject *subject, LaunchMap axes, Result **results, guint count,
                         GHashTable *bests)
{
    g_autoptr(GHashTable) columns = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) rows = g_hash_table_new(NULL, NULL);
    LaunchMap *map = g_memdup2(&axes, sizeof axes);
    map->columns = g_ptr_array_new();
    map->rows = g_ptr_array_new();
    map->cells = g_array_new(FALSE, FALSE, sizeof(Cell));
    for (guint i = 0; i < count; i++) {
        const Case *item = &results[i]->item;
        Cell cell = {results[i],
                     g_hash_table_lookup(bests, ranking_key(subject_run(subject), item)),
                     place_of(columns, map->columns, label_on(map->across, item)),
                     place_of(rows, map->rows, row_label(subject, map, item))};
        g_array_append_val(map->cells, cell);
    }
    map->title = title_of(subject, map);
    crop(map);
    return map;
}

// A grid may be a long expression, which has more room beside a row than under a column.
static LaunchMap axes_of(const Run *run, const GPtrArray *sweep, bool has_one_size_for_each)
{
    const Case *item = &((const Result *)sweep->pdata[0])->item;
    if (params_make_rows(item, has_one_size_for_each))
        return (LaunchMap){.across = is_swept(item, "block") ? "block" : "grid",
                           .down = run->swept_names[1] ? "parameters" : run->swept_names[0],
                           .rows_are_params = true};
    bool has_blocks = sweep_varies(sweep, "block");
    bool has_grids = sweep_varies(sweep, "grid");
    return (LaunchMap){.across = !has_grids || has_blocks ? "block" : "size",
                       .down = has_grids ? "grid" : "size"};
}

static uint64_t size_at(const GPtrArray *sweep, guint index)
{
    return ((const Result *)sweep->pdata[index])->item.point.size;
}

// With too many sizes for the room, the largest are kept: a launch matters least at the smallest.
GPtrArray *launch_maps(const Subject *subject, guint room, size_t *left_out)
{
    GPtrArray *maps = g_ptr_array_new_with_free_func((GDestroyNotify)map_free);
    g_autoptr(GHashTable) bests = g_hash_table_new(NULL, NULL);
    const Run *run = subject_run(subject);
    bool has_one_size_for_each = run->swept_names[0] && run_has_one_size(run);
    g_autoptr(GPtrArray) sweeps = sweeps_of(subject, has_one_size_for_each, bests);
    for (guint i = 0; i < sweeps->len; i++) {
        GPtrArray *sweep = sweeps->pdata[i];
        LaunchMap axes = axes_of(run, sweep, has_one_size_for_each);
        bool is_by_size = !axes.rows_are_params && !is_an_axis(&axes, "size");
        guint first_map = maps->len;
        guint limit = MIN(room, first_map + MAX(1, room / sweeps->len));
        for (guint end = sweep->len, begin = end; end > 0; end = begin) {
            while (begin > 0 &&
                   (!is_by_size || size_at(sweep, begin - 1) == size_at(sweep, end - 1)))
                begin--;
            if (maps->len < limit)
                g_ptr_array_insert(
                    maps, (int)first_map,
                    map_of(subject, axes, (Result **)sweep->pdata + begin, end - begin, bests));
            else
                ++*left_out;
        }
    }
    return maps;
}
