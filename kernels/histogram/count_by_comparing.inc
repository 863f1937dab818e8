// With few bins, comparing a whole vector of keys with each bin beats any table.
// Included once for each instruction set, with FUNCTION, TARGET and LANES defined.
TARGET static void FUNCTION(const uint8_t *keys, uint64_t size, uint32_t bins, uint32_t *counts)
{
    typedef uint8_t Vector __attribute__((vector_size(LANES)));
    enum { BINS_AT_ONCE = 4 };
    while (size >= LANES) {
        // A tile stays in the first-level cache, and cannot overflow the one-byte tallies.
        uint64_t vectors = size / LANES < UINT8_MAX ? size / LANES : UINT8_MAX;
        for (uint32_t first = 0; first < bins; first += BINS_AT_ONCE) {
            Vector tally[BINS_AT_ONCE] = {{0}};
            for (uint64_t i = 0; i < vectors; i++) {
                Vector loaded;
                memcpy(&loaded, keys + i * LANES, LANES);
                __builtin_prefetch(keys + i * LANES + PREFETCH_BYTES, 0, 2);
                for (uint32_t k = 0; k < BINS_AT_ONCE; k++)
                    tally[k] -= (Vector)(loaded == (uint8_t)(first + k));
            }
            uint8_t lanes[BINS_AT_ONCE][LANES];
            memcpy(lanes, tally, sizeof lanes);
            for (uint32_t k = 0; k < BINS_AT_ONCE; k++) {
                uint16_t sum = 0;
#pragma omp simd reduction(+ : sum)
                for (uint32_t lane = 0; lane < LANES; lane++)
                    sum += lanes[k][lane];
                counts[first + k] += sum;
            }
        }
        keys += vectors * LANES;
        size -= vectors * LANES;
    }
    for (uint64_t i = 0; i < size; i++)
        counts[keys[i]]++;
}

#undef FUNCTION
#undef TARGET
#undef LANES
