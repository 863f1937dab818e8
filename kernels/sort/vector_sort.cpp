#include "vector_sort.h"

#include <hwy/contrib/sort/vqsort.h>
#include <hwy/highway.h>

struct VectorSorter {
#if HWY_MAJOR * 10000 + HWY_MINOR * 100 + HWY_PATCH >= 10005
    template <typename Key> void operator()(Key *keys, size_t count, hwy::SortAscending order)
    {
        hwy::VQSort(keys, count, order);
    }
#else
    hwy::Sorter sorter;
    template <typename Key> void operator()(Key *keys, size_t count, hwy::SortAscending order)
    {
        sorter(keys, count, order);
    }
#endif
};

// Highway gives better targets lower bits.
void vector_sort_limit(SimdLevel level)
{
    if (level < simd_supported())
        hwy::DisableTargets(level == SIMD_AVX2 ? HWY_AVX2 - 1 : 2 * HWY_AVX2 - 1);
}

VectorSorter *vector_sorter_new()
{
    return new VectorSorter;
}

void vector_sorter_free(VectorSorter *sorter)
{
    delete sorter;
}

void vector_sort(VectorSorter *sorter, void *keys, NumberType type, uint64_t count)
{
    hwy::SortAscending order;
    if (type == NUMBER_I32)
        (*sorter)(static_cast<int32_t *>(keys), count, order);
    else if (type == NUMBER_I64)
        (*sorter)(static_cast<int64_t *>(keys), count, order);
    else if (type == NUMBER_F32)
        (*sorter)(static_cast<float *>(keys), count, order);
    else
        (*sorter)(static_cast<double *>(keys), count, order);
}

const char *vector_sort_library()
{
    static char text[64];
    snprintf(text, sizeof text, "%s; Highway %d.%d.%d", simd_name(simd_level()), HWY_MAJOR,
             HWY_MINOR, HWY_PATCH);
    return text;
}
