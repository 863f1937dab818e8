// Packs the keys below the pivot into `low`, which may be `keys` itself, and the rest into `high`.
// Each needs room for all the keys. Returns the bytes in `low`.
TARGET static uint64_t OF_WIDTH_AND_TYPE(split)(const char *keys, uint64_t bytes, const void *pivot,
                                                char *low, char *high, const PackTable *table)
{
    NUMBER limit = *(const NUMBER *)pivot;
    uint64_t low_bytes = 0;
    uint64_t at = 0;
#if VECTOR_BYTES > 16
    typedef NUMBER Vector __attribute__((vector_size(VECTOR_BYTES)));
    enum { AHEAD = 4, STEP = AHEAD * VECTOR_BYTES };
    for (; at + STEP <= bytes; at += STEP) {
        // Keys are loaded ahead of the stores, whose addresses they might have to wait for.
        OF_WIDTH(Words) lows[AHEAD], highs[AHEAD];
        uint32_t below[AHEAD];
#pragma GCC unroll 4
        for (uint64_t k = 0; k < AHEAD; k++) {
            Vector loaded;
            memcpy(&loaded, keys + at + k * VECTOR_BYTES, sizeof loaded);
            below[k] = CHOSEN_BELOW(TYPE, loaded, limit);
            lows[k] = OF_WIDTH(pack)((OF_WIDTH(Words))loaded, below[k], table);
            highs[k] = OF_WIDTH(pack)((OF_WIDTH(Words))loaded, ~below[k], table);
        }
#pragma GCC unroll 4
        for (uint64_t k = 0; k < AHEAD; k++) {
            memcpy(low + low_bytes, &lows[k], VECTOR_BYTES);
            memcpy(high + (at + k * VECTOR_BYTES - low_bytes), &highs[k], VECTOR_BYTES);
            low_bytes += sizeof(int32_t) * (uint64_t)__builtin_popcount(below[k]);
        }
    }
#else
    (void)table;
#endif
    for (; at < bytes; at += sizeof(NUMBER)) {
        NUMBER key;
        memcpy(&key, keys + at, sizeof key);
        memcpy(low + low_bytes, &key, sizeof key);
        memcpy(high + (at - low_bytes), &key, sizeof key);
        low_bytes += sizeof key * (key < limit);
    }
    return low_bytes;
}
