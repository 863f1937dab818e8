// A document that is written out reads back the same, and any spec binds or says why not.
#include "spec/spec.h"

#include <string.h>

#include "fuzz.h"
#include "spec/document.h"
#include "spec/load.h"

static bool same_tree(const Node *a, const Node *b)
{
    bool same = a->kind == b->kind && a->text == b->text && node_count(a) == node_count(b);
    for (size_t i = 0; same && i < node_count(a); i++)
        same = (a->kind == NODE_LIST || node_child(a, i)->key == node_child(b, i)->key) &&
               same_tree(node_child(a, i), node_child(b, i));
    return same;
}

static void check_round_trip(const char *text, size_t length)
{
    Problems problems = {0};
    g_autoptr(Node) tree = document_parse(text, length, "first", &problems);
    if (!problems_none(&problems, NULL) || tree->kind != NODE_MAP)
        return;
    g_autofree char *written = document_write(tree);
    g_autoptr(Node) again = document_parse(written, strlen(written), "second", &problems);
    g_assert(problems_none(&problems, NULL) && same_tree(tree, again));
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    static const ParamInfo params[] = {{"bins", NULL, "4", GX_INT, 1, 1024},
                                       {"type", "u8" CHOICE_SEPARATOR "u16", "auto", GX_CHOICE}};
    static const VariantInfo variants[] = {{.name = "plain", .device = GX_CPU},
                                           {.name = "tuned", .device = GX_GPU, .flags = GX_BLOCK}};
    check_round_trip((const char *)bytes, length);
    g_autoptr(Spec) spec = spec_load(fuzz_file(bytes, length), NULL, 4);
    if (!spec->has_sections)
        return 0;
    Description workload = {0};
    description_init(&workload);
    workload.name = "histogram";
    if (!spec->declared.name) {
        g_array_append_vals(workload.params, params, G_N_ELEMENTS(params));
        g_array_append_vals(workload.variants, variants, G_N_ELEMENTS(variants));
    }
    g_autoptr(GError) error = NULL;
    bool is_bound = spec_bind(spec, &workload, &error);
    g_assert(is_bound == !error);
    if (is_bound)
        g_free(spec_write(spec));
    description_clear(&workload);
    return 0;
}
