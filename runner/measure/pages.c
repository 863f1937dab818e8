#include "measure/pages.h"

#include <linux/mempolicy.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "device/topology.h"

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

// A container may forbid it, and pages then lie near the threads that first touch them.
void pages_place(char *memory, uint64_t bytes, int node)
{
    enum { MOST_NODES = 1024, WORD_BITS = 8 * sizeof(unsigned long) };
    unsigned long nodes[MOST_NODES / WORD_BITS] = {0};
    if (!memory || node == NO_NODE || node >= MOST_NODES)
        return;
    nodes[node / WORD_BITS] = 1UL << node % WORD_BITS;
    syscall(SYS_mbind, memory, bytes, MPOL_PREFERRED, nodes, MOST_NODES + 1UL, MPOL_MF_MOVE);
}
