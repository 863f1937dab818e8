#include "scripted/memory.h"

#include <glib.h>
#include <sys/mman.h>

#include "scripted/scripted.h"

// An allocation is two equal halves: the first, whose address is given out, faults when touched.
// As on WSL2, kernels reach pinned memory only by a second address, which faults too.
typedef struct {
    char *start;
    size_t bytes;
    char *other; // where its bytes really are; or, for pinned memory, that second address
    bool is_small;
} Range;

static GList *allocations, *pinned, *mappings;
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
    size_t pages = (bytes + SCRIPTED_PAGE_BYTES - 1) / SCRIPTED_PAGE_BYTES;
    Range range = {NULL, pages * SCRIPTED_PAGE_BYTES, .is_small = bytes < SCRIPTED_PAGE_BYTES};
    range.start = mmap(NULL, 2 * range.bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    range.other = range.start + range.bytes;
    mprotect(range.other, range.bytes, PROT_READ | PROT_WRITE);
    allocations = g_list_prepend(allocations, g_memdup2(&range, sizeof range));
    return range.start;
}

void memory_release(void *memory)
{
    munmap(memory, 2 * find_range(allocations, memory)->bytes);
    forget_range(&allocations, memory);
}

unsigned scripted_small_allocations(void)
{
    unsigned count = 0;
    for (const GList *each = allocations; each; each = each->next)
        count += ((const Range *)each->data)->is_small;
    return count;
}

void *memory_behind(const void *pointer)
{
    const Range *range = find_range(allocations, pointer);
    range = range ? range : find_range(mappings, pointer);
    return range ? range->other + ((const char *)pointer - range->start) : (void *)pointer;
}

void memory_pin(void *memory, size_t bytes)
{
    char *mapped = mmap(NULL, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    pinned = g_list_prepend(pinned, g_memdup2(&(Range){memory, bytes, mapped}, sizeof(Range)));
    mappings = g_list_prepend(mappings, g_memdup2(&(Range){mapped, bytes, memory}, sizeof(Range)));
}

void memory_unpin(void *memory)
{
    const Range *range = find_range(pinned, memory);
    munmap(range->other, range->bytes);
    forget_range(&mappings, range->other);
    forget_range(&pinned, memory);
}

void *memory_mapped(const void *pinned_memory)
{
    const Range *range = find_range(pinned, pinned_memory);
    return range->other + ((const char *)pinned_memory - range->start);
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
    bool is_pinned = find_range(mappings, device_pointer) != NULL;
    g_assert(is_pinned || find_range(allocations, device_pointer));
    used_pinned |= is_pinned;
    return memory_behind(device_pointer);
}
