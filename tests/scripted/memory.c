#include "scripted/memory.h"

#include <glib.h>
#include <sys/mman.h>

#include "scripted/scripted.h"

// An allocation is two equal halves: the first, whose address is given out, faults when touched.
typedef struct {
    char *start;
    size_t bytes;
} Range;

static GList *allocations, *pinned;
static bool used_pinned;

static Range *find_range(GList *ranges, const void *pointer)
{
    for (; ranges; ranges = ranges->next) {
        Range *range = ranges->data;
        if ((const char *)pointer >= range->start &&
            (const char *)pointer < range->start + range->bytes)
            return range;
    }
    return NULL;
}

static void forget_range(GList **ranges, const void *pointer)
{
    g_autofree Range *range = find_range(*ranges, pointer);
    *ranges = g_list_remove(*ranges, range);
}

void *memory_allocate(size_t bytes)
{
    Range range = {NULL, (bytes + 0xFFFF) & ~(size_t)0xFFFF};
    range.start = mmap(NULL, 2 * range.bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    mprotect(range.start + range.bytes, range.bytes, PROT_READ | PROT_WRITE);
    allocations = g_list_prepend(allocations, g_memdup2(&range, sizeof range));
    return range.start;
}

void memory_release(void *memory)
{
    munmap(memory, 2 * find_range(allocations, memory)->bytes);
    forget_range(&allocations, memory);
}

void *memory_behind(const void *pointer)
{
    const Range *range = find_range(allocations, pointer);
    return (char *)pointer + (range ? range->bytes : 0);
}

void memory_pin(void *memory, size_t bytes)
{
    Range range = {memory, bytes};
    pinned = g_list_prepend(pinned, g_memdup2(&range, sizeof range));
}

void memory_unpin(void *memory)
{
    forget_range(&pinned, memory);
}

bool memory_is_pinned(const void *pointer)
{
    return find_range(pinned, pointer) != NULL;
}

bool memory_take_pinned_use(void)
{
    bool was_used = used_pinned;
    used_pinned = false;
    return was_used;
}

void *scripted_memory(const void *device_pointer)
{
    bool is_pinned = memory_is_pinned(device_pointer);
    g_assert(is_pinned || find_range(allocations, device_pointer));
    used_pinned |= is_pinned;
    return memory_behind(device_pointer);
}
