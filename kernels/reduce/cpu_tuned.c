// Each thread sums its share with vectors, prefetching as it goes, and the shares are then added.
#include "common/sum_block.h"
#include "reduce.h"

typedef struct {
    SumBlock *sum_block;
    struct {
        _Alignas(LINE_BYTES) Total total;
    } shares[];
} Scratch;

const char *reduce_tuned_accepts(gx_call *call)
{
    call->scratch_bytes = sizeof(Scratch) + (uint64_t)call->threads * LINE_BYTES;
    return NULL;
}

const char *reduce_tuned_setup(gx_call *call)
{
    Scratch *scratch = call->scratch;
    scratch->sum_block = sum_block_choose(simd_level(), number_type(call->point));
    return NULL;
}

static Total sum_shares(const gx_call *call)
{
    Scratch *scratch = call->scratch;
    const void *numbers = call->buf[BUFFER_INPUT];
    uint64_t size = call->point->size;
    uint32_t threads = call->threads;
    if (threads == 1)
        return scratch->sum_block(numbers, (Share){0, size});
#pragma omp parallel for num_threads(threads) schedule(static)
    for (uint32_t part = 0; part < threads; part++)
        scratch->shares[part].total = scratch->sum_block(numbers, share_of(size, part, threads));
    Total total = {0};
    for (uint32_t part = 0; part < threads; part++)
        total = total_add(total, scratch->shares[part].total);
    return total;
}

const char *reduce_tuned_run(gx_call *call)
{
    Total total = sum_shares(call);
    NumberType type = number_type(call->point);
    void *sum = call->buf[BUFFER_OUTPUT];
    if (type == NUMBER_I32)
        *(uint32_t *)sum = (uint32_t)total.whole;
    else if (type == NUMBER_I64)
        *(uint64_t *)sum = total.whole;
    else if (type == NUMBER_F32)
        *(float *)sum = (float)total.real;
    else
        *(double *)sum = total.real;
    return NULL;
}
