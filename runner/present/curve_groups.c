#include "present/curve_groups.h"

#include "present/labels.h"

static void group_free(Group *group)
{
    for (Grouping grouping = 0; grouping < GROUPING_COUNT; grouping++)
        g_ptr_array_unref(group->curves[grouping]);
    g_free(group);
}

GPtrArray *curve_groups(const Analysis *analysis)
{
    GPtrArray *groups = g_ptr_array_new_with_free_func((GDestroyNotify)group_free);
    g_autoptr(GHashTable) by_label = g_hash_table_new(NULL, NULL);
    for (Grouping grouping = 0; grouping < GROUPING_COUNT; grouping++)
        for (guint i = 0; i < analysis->curves[grouping]->len; i++) {
            Curve *curve = analysis->curves[grouping]->pdata[i];
            if (!curve_last_measured(curve) || curve->is_added)
                continue;
            const char *label = label_group(analysis->run, &curve->example->point);
            Group *group = g_hash_table_lookup(by_label, label);
            if (!group) {
                Group empty = {label, {g_ptr_array_new(), g_ptr_array_new(), g_ptr_array_new()}};
                g_ptr_array_add(groups, group = g_memdup2(&empty, sizeof empty));
                g_hash_table_insert(by_label, (char *)label, group);
            }
            g_ptr_array_add(group->curves[grouping], curve);
        }
    return groups;
}
