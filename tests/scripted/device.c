#include "device/device.h"

#include <glib.h>
#include <math.h>
#include <string.h>
#include <sys/mman.h>

#include "scripted/scripted.h"

#define CLOCK_READ_S 1e-9

// An allocation is two equal halves: the first, whose address is given out, faults when touched.
typedef struct {
    char *start;
    size_t bytes;
} Range;

typedef struct {
    double ends_s;
    ScriptedKernel *kernel;
    void *arguments;
} Work;

typedef struct {
    void *to;
    const void *from; // NULL for a fill
    int byte;
    size_t bytes;
} Move;

static struct {
    double now_s, free_at_s[2];
    GArray *allocations, *pinned, *queue;
    bool connected, spoiled, cold;
    bool gated;
    BracketReading reading;
} gpu;

static const char *fault(const char *function)
{
    if (gpu.spoiled)
        return "an illegal memory access was encountered";
    return g_strcmp0(g_getenv("SCRIPTED_FAIL"), function) == 0 ? "scripted failure" : NULL;
}

static int find_range(const GArray *ranges, const void *pointer)
{
    for (guint i = 0; i < ranges->len; i++) {
        Range range = g_array_index(ranges, Range, i);
        if ((const char *)pointer >= range.start &&
            (const char *)pointer < range.start + range.bytes)
            return (int)i;
    }
    return -1;
}

void *scripted_memory(const void *device_pointer)
{
    int index = find_range(gpu.allocations, device_pointer);
    g_assert(index >= 0);
    return (char *)device_pointer + g_array_index(gpu.allocations, Range, index).bytes;
}

void scripted_spend(double seconds)
{
    gpu.now_s += seconds;
}

static void enqueue(ScriptedStream stream, double seconds, ScriptedKernel *kernel,
                    const void *arguments, size_t bytes)
{
    gpu.free_at_s[stream] = fmax(gpu.free_at_s[stream], gpu.now_s) + seconds;
    Work work = {gpu.free_at_s[stream], kernel, g_memdup2(arguments, bytes)};
    guint place = gpu.queue->len;
    while (place > 0 && g_array_index(gpu.queue, Work, place - 1).ends_s > work.ends_s)
        place--;
    g_array_insert_val(gpu.queue, place, work);
}

void scripted_launch(ScriptedStream stream, double seconds, ScriptedKernel *kernel,
                     const void *arguments, size_t bytes)
{
    const char *slowdown = g_getenv("SCRIPTED_SLOWDOWN");
    seconds *= (gpu.cold ? 2 : 1) * (slowdown ? g_ascii_strtod(slowdown, NULL) : 1);
    gpu.cold = false;
    gpu.reading.elapsed_s += stream == GIVEN_STREAM ? seconds : 0;
    gpu.reading.work_escaped |= stream == OTHER_STREAM;
    gpu.now_s += SCRIPTED_LAUNCH_S;
    enqueue(stream, seconds, kernel, arguments, bytes);
}

void scripted_wait(void)
{
    for (guint i = 0; i < gpu.queue->len; i++) {
        Work work = g_array_index(gpu.queue, Work, i);
        work.kernel(work.arguments);
        g_free(work.arguments);
    }
    g_array_set_size(gpu.queue, 0);
    gpu.now_s = fmax(gpu.now_s, fmax(gpu.free_at_s[0], gpu.free_at_s[1])) + SCRIPTED_WAIT_S;
    gpu.reading.gate_timed_out |= gpu.gated;
}

void scripted_spoil_context(void)
{
    gpu.spoiled = true;
}

static double now_s(void)
{
    return gpu.now_s += CLOCK_READ_S;
}

static const char *connect_gpu(G_GNUC_UNUSED int ordinal)
{
    if (gpu.connected)
        return NULL;
    gpu.connected = true;
    gpu.now_s += SCRIPTED_CONTEXT_S;
    gpu.allocations = g_array_new(FALSE, FALSE, sizeof(Range));
    gpu.pinned = g_array_new(FALSE, FALSE, sizeof(Range));
    gpu.queue = g_array_new(FALSE, FALSE, sizeof(Work));
    return fault("connect");
}

static const char *open_gpu(int ordinal, Gpu *description)
{
    const char *free_bytes = g_getenv("SCRIPTED_FREE_BYTES");
    connect_gpu(ordinal);
    gpu.now_s += SCRIPTED_OPEN_S;
    *description = (Gpu){
        .name = g_getenv("SCRIPTED_NAME") ? g_getenv("SCRIPTED_NAME") : "Scripted test device",
        .driver = g_getenv("SCRIPTED_DRIVER"),
        .free_bytes = free_bytes ? g_ascii_strtoull(free_bytes, NULL, 10) : 1U << 30,
        .cache_bytes = 1 << 16,
        .max_threads = 1024,
        .max_block = {1024, 1024, 64},
        .max_grid = {INT32_MAX, 65535, 65535}};
    return fault("open");
}

static void *stream(void)
{
    return &gpu;
}

static const char *allocate(void **memory, size_t bytes)
{
    Range range = {NULL, (bytes + 0xFFFF) & ~(size_t)0xFFFF};
    range.start = *memory =
        mmap(NULL, 2 * range.bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    mprotect(range.start + range.bytes, range.bytes, PROT_READ | PROT_WRITE);
    g_array_append_val(gpu.allocations, range);
    gpu.now_s += SCRIPTED_ALLOCATION_S;
    return fault("allocate");
}

static void release(void *memory)
{
    int index = find_range(gpu.allocations, memory);
    munmap(memory, 2 * g_array_index(gpu.allocations, Range, index).bytes);
    g_array_remove_index(gpu.allocations, (guint)index);
}

static const char *pin(void *memory, size_t bytes)
{
    Range range = {memory, bytes};
    g_array_append_val(gpu.pinned, range);
    return fault("pin");
}

static void unpin(void *memory)
{
    g_array_remove_index(gpu.pinned, (guint)find_range(gpu.pinned, memory));
}

static void move(void *arguments)
{
    const Move *what = arguments;
    if (what->from)
        memcpy(what->to, what->from, what->bytes);
    else
        memset(what->to, what->byte, what->bytes);
}

static const char *copy(void *to, const void *from, size_t bytes, CopyKind kind)
{
    Move what = {kind == COPY_DOWNLOAD ? to : scripted_memory(to),
                 kind == COPY_UPLOAD ? from : scripted_memory(from), 0, bytes};
    bool is_fast =
        kind == COPY_ON_DEVICE || find_range(gpu.pinned, kind == COPY_UPLOAD ? from : to) >= 0;
    double rate = is_fast ? SCRIPTED_PINNED_BYTES_PER_S : SCRIPTED_PAGEABLE_BYTES_PER_S;
    enqueue(GIVEN_STREAM, (double)bytes / rate, move, &what, sizeof what);
    return fault("copy");
}

static const char *fill(void *memory, int byte, size_t bytes)
{
    Move what = {scripted_memory(memory), NULL, byte, bytes};
    enqueue(GIVEN_STREAM, (double)bytes / SCRIPTED_PINNED_BYTES_PER_S, move, &what, sizeof what);
    return fault("fill");
}

static const char *evict_cache(void)
{
    gpu.cold = true;
    return fault("evict_cache");
}

static const char *synchronise(void)
{
    scripted_wait();
    return fault("synchronise");
}

static const char *checksum(const void *memory, size_t words, SumKind kind, uint64_t *sum)
{
    const uint64_t *real = scripted_memory(memory);
    *sum = 0;
    for (size_t i = 0; i < words; i++)
        *sum += (kind == SUM_STRONG ? digest_term : checksum_term)(real[i], i);
    return fault("checksum");
}

static const char *bracket_open(G_GNUC_UNUSED BracketKind kind, bool gated)
{
    gpu.gated = gated;
    gpu.reading = (BracketReading){0};
    return fault("bracket_open");
}

static const char *bracket_close(BracketReading *reading)
{
    gpu.gated = false;
    *reading = gpu.reading;
    return synchronise();
}

static const char *measure_ceilings(Ceilings *ceilings)
{
    ceilings->gpu = (SideCeilings){1e12, 1e12, 1e12, 1e13, 5e12, 1e12};
    ceilings->cpu = (SideCeilings){1e10, 1e10, 1e10, 1e11, 5e10, 1e10};
    ceilings->pinned = (LinkCeilings){SCRIPTED_PINNED_BYTES_PER_S, SCRIPTED_PINNED_BYTES_PER_S};
    ceilings->pageable =
        (LinkCeilings){SCRIPTED_PAGEABLE_BYTES_PER_S, SCRIPTED_PAGEABLE_BYTES_PER_S};
    ceilings->launch_s = SCRIPTED_LAUNCH_S + SCRIPTED_WAIT_S;
    return fault("measure_ceilings");
}

static void mark(const char *range)
{
    g_printerr("range: %s%s\n", range ? range : "closed", range && gpu.cold ? ", cold" : "");
}

static const char *identify(G_GNUC_UNUSED int ordinal)
{
    return g_getenv("SCRIPTED_UUID");
}

static GpuDisturbance disturbance(void)
{
    const char *kind = g_getenv("SCRIPTED_DISTURBANCE");
    return (GpuDisturbance){g_strcmp0(kind, "shared") == 0, g_strcmp0(kind, "throttled") == 0};
}

const Device gpuexp_device = {"scripted",
                              now_s,
                              connect_gpu,
                              open_gpu,
                              stream,
                              allocate,
                              release,
                              pin,
                              unpin,
                              copy,
                              fill,
                              evict_cache,
                              synchronise,
                              checksum,
                              bracket_open,
                              bracket_close,
                              measure_ceilings,
                              mark,
                              identify,
                              disturbance};
