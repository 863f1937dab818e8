#include "measure/pages.h"

#include <stddef.h>
#include <sys/mman.h>

char *pages_map(uint64_t bytes)
{
    void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        return NULL;
    madvise(memory, bytes, MADV_HUGEPAGE);
    return memory;
}

void pages_unmap(char *memory, uint64_t bytes)
{
    if (memory)
        munmap(memory, bytes);
}
