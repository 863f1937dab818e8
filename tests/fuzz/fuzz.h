// What the libFuzzer targets share. A broken promise aborts, as a sanitizer's finding does.
#ifndef TESTS_FUZZ_H
#define TESTS_FUZZ_H

#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/text.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

// The path of a file in memory, which holds the bytes until the next call.
static inline const char *fuzz_file(const void *bytes, size_t length)
{
    static int file = -1;
    if (file < 0)
        file = memfd_create("input", 0);
    g_assert(ftruncate(file, 0) == 0 && pwrite(file, bytes, length, 0) == (ssize_t)length);
    return text_format("/proc/self/fd/%d", file);
}

#endif
