#include "runtime/code.h"

const OwnVariant *code_variant_of(const Code *code, const Case *item)
{
    for (guint i = 0; i < code->spec->own_variants->len; i++) {
        const OwnVariant *variant = code->spec->own_variants->pdata[i];
        if (variant->purpose == PURPOSE_TIMED && variant->device == item->device &&
            variant->name == item->variant)
            return variant;
    }
    return NULL;
}

const char *code_lacks_for(const Code *code, const OwnVariant *variant)
{
    const OpenRuntime *open = runtime_of(&code->runtimes, variant);
    return open->runtime->missing(open->state, variant);
}
