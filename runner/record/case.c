#include "record/case.h"

#include <inttypes.h>
#include <string.h>

#include "base/text.h"

const char *const device_names[] = {"cpu", "gpu", NULL};
const char *const mode_names[] = {"", "resident", "pinned", "pageable", "first-call", NULL};
const char *const arithmetic_names[] = {"", "f32", "f64", "i64", NULL};

const Field case_fields[] = {
    FIELD_AS("case", Case, id, FIELD_TEXT),
    CASE_FIELDS(Case, ),
    FIELD(Case, launch, FIELD_TEXT),
    FIELD_AS("items", Case, point.items, FIELD_REAL),
    FIELD_AS("bytes", Case, point.bytes, FIELD_REAL),
    FIELD_AS("flops", Case, point.flops, FIELD_REAL),
    FIELD_ADDED("output_bytes", Case, point.output_bytes, FIELD_REAL),
    {"arithmetic", FIELD_CHOICE, offsetof(Case, point.arithmetic), arithmetic_names, true},
    FIELD_ADDED("refinement", Case, refinement, FIELD_POSITIVE),
    FIELD_ADDED("rounds", Case, rounds, FIELD_POSITIVE),
    FIELD(Case, skip_reason, FIELD_TEXT),
    FIELD(Case, host_bytes, FIELD_U64),
    FIELD(Case, device_bytes, FIELD_U64),
    {0},
};

bool point_equal(const Point *a, const Point *b)
{
    return a->size == b->size && memcmp(a->params, b->params, sizeof a->params) == 0;
}

double point_work(const Point *point)
{
    return fmax((double)point->size, fmax(point->items, fmax(point->bytes, point->flops)));
}

const char *case_make_id(const Case *item, const char *workload, const char *const *param_names)
{
    g_autoptr(GString) id = g_string_new(workload);
    for (size_t i = 0; param_names[i]; i++)
        g_string_append_printf(id, "/%s=%s", param_names[i], item->point.params[i]);
    g_string_append_printf(id, "/size=%" PRIu64 "/%s", item->point.size, case_variant_name(item));
    if (item->launch)
        g_string_append_printf(id, "/%s", item->launch);
    if (item->device == GX_CPU)
        g_string_append_printf(id, "/threads=%" PRIu32, item->threads);
    if (item->mode != MODE_CPU)
        g_string_append_printf(id, "/%s", mode_names[item->mode]);
    return text_keep(id->str);
}

const char *case_variant_name(const Case *item)
{
    return text_format("%s/%s", device_names[item->device], item->variant);
}
