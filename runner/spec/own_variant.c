#include "spec/own_variant.h"

void own_variant_free(OwnVariant *variant)
{
    g_ptr_array_unref(variant->sources);
    g_ptr_array_unref(variant->options);
    g_ptr_array_unref(variant->libs);
    g_array_unref(variant->defines);
    g_array_unref(variant->passed);
    g_free(variant);
}
