#include "present/times_table.h"

#include <math.h>

#include "analyse/maps.h"
#include "base/text.h"
#include "present/curve_groups.h"
#include "present/labels.h"
#include "present/lines.h"

enum { MOST_SIZES = 3, MOST_GROUPS = 8, GAP = 2 };

// A column's cells begin with its heading.
typedef struct {
    GPtrArray *headings; // of the curves, each once
    GPtrArray *columns;  // of GPtrArray: the parameters, the size, and then one for each heading
} Table;

static const char *heading_of(const Analysis *analysis, const Curve *curve)
{
    const Case *item = curve->example;
    if (analysis_headline(analysis) != BY_MODE)
        return label_series(item);
    return text_format("%s%s%s", item->device == GX_GPU ? "GPU" : "CPU",
                       *mode_names[item->mode] ? " " : "", mode_names[item->mode]);
}

static const char *params_of(const Analysis *analysis, const Curve *curve)
{
    return run_group_label(analysis->run, &curve->example->point, NULL);
}

static void add_headings(const Table *table, const Analysis *analysis, const GPtrArray *curves)
{
    for (guint i = 0; i < curves->len; i++)
        if (!g_ptr_array_find(table->headings, heading_of(analysis, curves->pdata[i]), NULL))
            g_ptr_array_add(table->headings, (char *)heading_of(analysis, curves->pdata[i]));
}

// Only a size of the spec's will do, since refinement leaves some curves out of its own.
static uint64_t measured_size_near(const Curve *curve, double size)
{
    const CurvePoint *nearest = curve_last_measured(curve);
    for (guint i = 0; i < curve->points->len; i++) {
        const CurvePoint *point = curve_point(curve, i);
        if (point->is_measured && !point->is_refined &&
            fabs(log((double)point->size / size)) < fabs(log((double)nearest->size / size)))
            nearest = point;
    }
    return nearest->size;
}

// The largest size tells most, then that of the first crossing, and then the smallest. They are
// given in rising order, and two may be the same.
static void choose_sizes(const GPtrArray *group, guint count, uint64_t *sizes)
{
    const Curve *longest = group->pdata[0];
    double crossing = NAN;
    for (guint i = 0; i < group->len; i++) {
        const Curve *curve = group->pdata[i];
        if (curve_last_measured(curve)->size > curve_last_measured(longest)->size)
            longest = curve;
        if (isnan(crossing) && curve->crossings->len > 0)
            crossing = curve_crossing(curve, 0)->size.value;
    }
    double smallest = (double)curve_point(longest, 0)->size;
    double largest = (double)curve_last_measured(longest)->size;
    double wanted[] = {smallest, isnan(crossing) ? sqrt(smallest * largest) : crossing, largest};
    for (guint i = 0; i < count; i++)
        sizes[i] = measured_size_near(longest, wanted[MOST_SIZES - count + i]);
}

static void add_row(const Table *table, const Analysis *analysis, const GPtrArray *group,
                    uint64_t size, bool is_first)
{
    const Curve *first = group->pdata[0];
    g_ptr_array_add(table->columns->pdata[0], (char *)(is_first ? params_of(analysis, first) : ""));
    g_ptr_array_add(table->columns->pdata[1], (char *)text_keep(label_size_on(first, size).text));
    for (guint i = 0; i < table->headings->len; i++)
        g_ptr_array_add(table->columns->pdata[2 + i], "-");
    for (guint i = 0; i < group->len; i++) {
        const CurvePoint *point = curve_point_at(group->pdata[i], size);
        guint place = 0;
        if (!point || !point->is_measured)
            continue;
        g_ptr_array_find(table->headings, heading_of(analysis, group->pdata[i]), &place);
        const GPtrArray *cells = table->columns->pdata[2 + place];
        cells->pdata[cells->len - 1] = (char *)text_keep(
            label_seconds(analysis_result(analysis, point->winner)->time_s.value).text);
    }
}

static void add_column(const Table *table, const char *heading)
{
    GPtrArray *cells = g_ptr_array_new();
    g_ptr_array_add(cells, (char *)heading);
    g_ptr_array_add(table->columns, cells);
}

static guint width_of(const GPtrArray *cells)
{
    guint width = 0;
    for (guint i = 0; i < cells->len; i++)
        width = MAX(width, lines_columns_of(cells->pdata[i]));
    return width;
}

static void add_lines(GArray *lines, const Table *table, guint most_columns)
{
    for (guint row = 0; row < ((const GPtrArray *)table->columns->pdata[0])->len; row++) {
        g_autoptr(GString) text = g_string_new("");
        for (guint i = 0, used = 0; i < table->columns->len; i++) {
            const GPtrArray *cells = table->columns->pdata[i];
            guint width = width_of(cells) + (i > 0 ? GAP : 0);
            int padding = (int)(width - lines_columns_of(cells->pdata[row]));
            if ((used += width) <= most_columns)
                g_string_append_printf(text, "%*s%s%*s", i > 0 ? padding : 0, "",
                                       (const char *)cells->pdata[row], i > 0 ? 0 : padding, "");
        }
        lines_add(lines, LINE_CONTEXT, NULL, text->str);
    }
}

void times_table_add(GArray *lines, const Analysis *analysis, guint room, guint columns)
{
    g_autoptr(GPtrArray) headings = g_ptr_array_new();
    g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GPtrArray) groups = curve_groups(analysis);
    Table table = {headings, cells};
    Grouping headline = analysis_headline(analysis);
    for (guint i = groups->len; i-- > 0;) // one may have only hybrids, which are of neither side
        if (((const Group *)groups->pdata[i])->curves[headline]->len == 0)
            g_ptr_array_remove_index(groups, i);
    guint shown = MIN(groups->len, MOST_GROUPS);
    g_auto(Maps) maps = maps_of(analysis);
    if (shown == 0 || run_has_one_size(analysis->run) || maps.each->len > 0)
        return;
    for (guint i = 0; i < shown; i++)
        add_headings(&table, analysis, ((const Group *)groups->pdata[i])->curves[headline]);
    add_column(&table, "Times");
    add_column(&table, "size");
    for (guint i = 0; i < headings->len; i++)
        add_column(&table, headings->pdata[i]);
    guint count = CLAMP((MAX(room, 1) - 1) / shown, 1, MOST_SIZES);
    for (guint i = 0; i < shown; i++) {
        const GPtrArray *curves = ((const Group *)groups->pdata[i])->curves[headline];
        uint64_t sizes[MOST_SIZES];
        choose_sizes(curves, count, sizes);
        for (guint j = 0; j < count; j++)
            if (j == 0 || sizes[j] != sizes[j - 1])
                add_row(&table, analysis, curves, sizes[j], j == 0);
    }
    add_lines(lines, &table, columns);
}
