#include "device/device.h"

#include <glib.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "scripted/load.h"
#include "scripted/memory.h"
#include "scripted/meters.h"
#include "scripted/neighbour.h"
#include "scripted/scripted.h"
#include "scripted/shared_clock.h"

#define CLOCK_READ_S 1e-9
// A call that spends nothing seems to take one reading. At the first figure the guards repeat it
// about 150,000 times, and at this one about 900 times.
#define COARSE_READ_S 30e-6

typedef struct {
    double ends_s;
    ScriptedKernel *kernel;
    void *arguments;
    size_t bytes;
    double seconds;
} Work;

enum { UPLOAD_QUEUE = DEFAULT_STREAM, DOWNLOAD_QUEUE, QUEUE_COUNT };

typedef struct {
    void *to;
    const void *from; // NULL for a fill
    int byte;
    size_t bytes;
} Move;

static struct {
    double now_s, free_at_s[QUEUE_COUNT];
    GArray *queue;
    bool connected, spoiled, cold, launching_is_cold;
    bool is_blocked;
    BracketReading reading;
    bool is_capturing, capture_is_spoiled;
    GArray *graph; // of Work
    Activity next_kernel;
} gpu;

static const char *fault(const char *function)
{
    static const char *crashing, *failing;
    if (g_str_equal(scripted_setting(&crashing, "SCRIPTED_CRASH"), function))
        _Exit(1);
    if (gpu.spoiled)
        return "an illegal memory access was encountered";
    return g_str_equal(scripted_setting(&failing, "SCRIPTED_FAIL"), function) ? "scripted failure"
                                                                              : NULL;
}

void scripted_spend(double seconds)
{
    gpu.now_s += load_on(seconds);
}

static void spend_on(Activity activity, double seconds)
{
    gpu.now_s += seconds;
    meters_note(activity, gpu.now_s - seconds, gpu.now_s);
}

static void enqueue(int queue, Activity activity, double seconds, ScriptedKernel *kernel,
                    const void *arguments, size_t bytes)
{
    Work work = {0, kernel, g_memdup2(arguments, bytes), bytes, seconds};
    if (gpu.is_capturing && queue == GIVEN_STREAM) {
        g_array_append_val(gpu.graph, work);
        return;
    }
    work.ends_s = gpu.free_at_s[queue] = fmax(gpu.free_at_s[queue], gpu.now_s) + seconds;
    meters_note(activity, work.ends_s - seconds, work.ends_s);
    guint place = gpu.queue->len;
    while (place > 0 && g_array_index(gpu.queue, Work, place - 1).ends_s > work.ends_s)
        place--;
    g_array_insert_val(gpu.queue, place, work);
}

void scripted_shape_launch(const char *name, unsigned blocks, unsigned block)
{
    gpu.next_kernel = (Activity){.blocks = blocks,
                                 .threads = (uint64_t)blocks * block,
                                 .name = name,
                                 .registers = SCRIPTED_REGISTERS,
                                 .local_bytes = g_getenv("SCRIPTED_SPILLS") ? 256 : 0};
}

void scripted_launch(ScriptedStream stream, double seconds, ScriptedKernel *kernel,
                     const void *arguments, size_t bytes)
{
    static const char *slowdown, *cold_launch;
    scripted_setting(&slowdown, "SCRIPTED_SLOWDOWN");
    seconds *= (gpu.cold ? 2 : 1) * (*slowdown ? g_ascii_strtod(slowdown, NULL) : 1) *
               (memory_take_pinned_use() ? SCRIPTED_MAPPED_FACTOR : 1);
    seconds = load_on(seconds);
    gpu.cold = false;
    if (gpu.launching_is_cold)
        scripted_spend(
            g_ascii_strtod(scripted_setting(&cold_launch, "SCRIPTED_COLD_LAUNCH"), NULL));
    gpu.launching_is_cold = false;
    gpu.capture_is_spoiled |= stream == DEFAULT_STREAM;
    stream = stream == DEFAULT_STREAM ? GIVEN_STREAM : stream;
    gpu.reading.elapsed_s += stream == GIVEN_STREAM ? seconds : 0;
    gpu.reading.work_escaped |= stream == OTHER_STREAM;
    if (!gpu.next_kernel.name)
        scripted_shape_launch("scripted", 1024, 256);
    spend_on((Activity){ACTIVITY_QUEUEING},
             SCRIPTED_LAUNCH_S + (meters_are_tracing() ? SCRIPTED_TRACED_LAUNCH_S : 0));
    enqueue(stream, gpu.next_kernel, seconds, kernel, arguments, bytes);
    gpu.next_kernel.name = NULL;
}

unsigned scripted_queued(void)
{
    return gpu.is_capturing ? gpu.graph->len : gpu.queue->len;
}

static void wait_until(double until_s, Activity activity)
{
    guint done = 0;
    for (; done < gpu.queue->len && g_array_index(gpu.queue, Work, done).ends_s <= until_s;
         done++) {
        Work work = g_array_index(gpu.queue, Work, done);
        work.kernel(work.arguments);
        g_free(work.arguments);
    }
    g_array_remove_range(gpu.queue, 0, done);
    spend_on(activity, fmax(until_s - gpu.now_s, 0) + SCRIPTED_WAIT_S);
    gpu.reading.blocker_timed_out |= gpu.is_blocked;
    gpu.capture_is_spoiled = true;
    memory_take_pinned_use();
}

void scripted_wait(void)
{
    double until_s = 0;
    for (int queue = 0; queue < QUEUE_COUNT; queue++)
        until_s = fmax(until_s, gpu.free_at_s[queue]);
    wait_until(until_s, (Activity){ACTIVITY_WAITING});
}

static void do_nothing(G_GNUC_UNUSED void *arguments)
{
}

void scripted_read_back(size_t bytes)
{
    enqueue(GIVEN_STREAM, (Activity){ACTIVITY_COPY, .bytes = bytes},
            (double)bytes / SCRIPTED_PAGEABLE_BYTES_PER_S, do_nothing, NULL, 0);
    wait_until(gpu.free_at_s[GIVEN_STREAM],
               (Activity){ACTIVITY_COPYING, .holding = HOLDS_AS_ASKED});
}

void scripted_allocate_and_free(void)
{
    spend_on((Activity){ACTIVITY_ALLOCATING}, SCRIPTED_ALLOCATION_S);
    spend_on((Activity){ACTIVITY_FREEING}, SCRIPTED_ALLOCATION_S);
}

void scripted_spoil_context(void)
{
    gpu.spoiled = true;
}

static double now_s(void)
{
    static const char *coarse;
    double *shared_s = shared_clock();
    if (shared_s)
        return *shared_s += CLOCK_READ_S;
    return gpu.now_s +=
           *scripted_setting(&coarse, "SCRIPTED_COARSE") ? COARSE_READ_S : CLOCK_READ_S;
}

static const char *connect_gpu(G_GNUC_UNUSED int ordinal)
{
    if (gpu.connected)
        return NULL;
    gpu.connected = true;
    gpu.now_s += SCRIPTED_CONTEXT_S;
    gpu.queue = g_array_new(FALSE, FALSE, sizeof(Work));
    gpu.graph = g_array_new(FALSE, FALSE, sizeof(Work));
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
        .capability = g_getenv("SCRIPTED_CAPABILITY"),
        .pci_address = "0000:17:00.0",
        .is_integrated = g_getenv("SCRIPTED_INTEGRATED") != NULL,
        .free_bytes = free_bytes ? g_ascii_strtoull(free_bytes, NULL, 10) : 1U << 30,
        .cache_bytes = 1 << 16,
        .multiprocessors = SCRIPTED_MULTIPROCESSORS,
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
    *memory = memory_allocate(bytes);
    gpu.now_s += SCRIPTED_ALLOCATION_S;
    return fault("allocate");
}

static const char *pin(void *memory, size_t bytes)
{
    memory_pin(memory, bytes);
    return fault("pin");
}

static const char *map(void *memory, void **for_kernels)
{
    *for_kernels = memory_mapped(memory);
    return fault("map");
}

static const char *allocate_pinned(void **memory, size_t bytes)
{
    *memory = g_malloc(bytes);
    return fault("allocate_pinned");
}

static void move(void *arguments)
{
    const Move *what = arguments;
    if (what->from)
        memcpy(what->to, what->from, what->bytes);
    else
        memset(what->to, what->byte, what->bytes);
}

static void copy_in(int queue, void *to, const void *from, size_t bytes, CopyKind kind)
{
    bool is_found = kind == COPY_ANYWHERE;
    Move what = {is_found || kind == COPY_DOWNLOAD ? memory_behind(to) : scripted_memory(to),
                 is_found || kind == COPY_UPLOAD ? memory_behind(from) : scripted_memory(from), 0,
                 bytes};
    bool stays = what.to != to && what.from != from;
    bool is_fast = stays || memory_is_pinned(what.from == from ? from : to);
    double seconds =
        (double)bytes / (is_fast ? SCRIPTED_PINNED_BYTES_PER_S : SCRIPTED_PAGEABLE_BYTES_PER_S);
    enqueue(queue, (Activity){stays ? ACTIVITY_FILL : ACTIVITY_COPY, .bytes = bytes}, seconds, move,
            &what, sizeof what);
}

static const char *copy(void *to, const void *from, size_t bytes, CopyKind kind)
{
    static const char *each_upload;
    if (kind == COPY_UPLOAD && *scripted_setting(&each_upload, "SCRIPTED_EACH_UPLOAD"))
        scripted_spend(g_ascii_strtod(each_upload, NULL));
    gpu.launching_is_cold |= kind == COPY_UPLOAD;
    copy_in(GIVEN_STREAM, to, from, bytes, kind);
    return fault("copy");
}

static const char *fill(void *memory, int byte, size_t bytes)
{
    Move what = {scripted_memory(memory), NULL, byte, bytes};
    enqueue(GIVEN_STREAM, (Activity){ACTIVITY_FILL}, (double)bytes / SCRIPTED_PINNED_BYTES_PER_S,
            move, &what, sizeof what);
    return fault("fill");
}

static const int queues_of_lanes[] = {UPLOAD_QUEUE, GIVEN_STREAM, DOWNLOAD_QUEUE};

static const char *copy_beside(void *to, const void *from, size_t bytes, CopyKind kind)
{
    copy_in(kind == COPY_UPLOAD ? UPLOAD_QUEUE : DOWNLOAD_QUEUE, to, from, bytes, kind);
    return fault("copy_beside");
}

static const char *follow(Lane lane, Lane leader)
{
    double *free_at_s = &gpu.free_at_s[queues_of_lanes[lane]];
    *free_at_s = fmax(*free_at_s, gpu.free_at_s[queues_of_lanes[leader]]);
    return fault("follow");
}

static const char *drain(Lane lane)
{
    wait_until(gpu.free_at_s[queues_of_lanes[lane]], (Activity){ACTIVITY_WAITING});
    return fault("drain");
}

static void drop_graph(void)
{
    for (guint i = 0; i < gpu.graph->len; i++)
        g_free(g_array_index(gpu.graph, Work, i).arguments);
    g_array_set_size(gpu.graph, 0);
}

static const char *capture_begin(void)
{
    drop_graph();
    gpu.is_capturing = true;
    gpu.capture_is_spoiled = false;
    return NULL;
}

static const char *capture_end(void)
{
    gpu.is_capturing = false;
    return gpu.capture_is_spoiled ? "the capture was invalidated" : fault("capture_end");
}

static const char *replay(void)
{
    gpu.now_s += SCRIPTED_LAUNCH_S;
    for (guint i = 0; i < gpu.graph->len; i++) {
        const Work *work = &g_array_index(gpu.graph, Work, i);
        enqueue(GIVEN_STREAM, (Activity){ACTIVITY_KERNEL}, work->seconds, work->kernel,
                work->arguments, work->bytes);
    }
    return fault("replay");
}

static const char *trace_begin(void)
{
    const char *problem = fault("trace_begin");
    meters_trace(!problem);
    return problem;
}

static void trace_mark(void)
{
    meters_mark(now_s());
}

static const char *trace_read(const Activity **activities, size_t *count)
{
    *activities = meters_read(count);
    return fault("trace_read");
}

static bool trace_can_end(void)
{
    return !meters_are_tracing() || !fault("trace_end");
}

static void trace_end(void)
{
    meters_trace(!trace_can_end());
}

static const char *energy_begin(void)
{
    meters_count_energy(gpu.now_s);
    return fault("energy_begin");
}

static size_t energy_steps(EnergyStep *latest)
{
    return meters_energy_steps(gpu.now_s, latest);
}

static void energy_end(void)
{
    meters_count_energy(NAN);
}

static const char *evict_cache(void)
{
    gpu.cold = true;
    return fault("evict_cache");
}

static const char *stream_through(void *memory, size_t words, G_GNUC_UNUSED bool writes)
{
    static const char *slow_reach;
    static unsigned passes;
    double seconds = 8.0 * (double)words / SCRIPTED_PINNED_BYTES_PER_S;
    char *stalled = NULL;
    double factor = g_ascii_strtod(scripted_setting(&slow_reach, "SCRIPTED_REACH"), &stalled);
    if (*slow_reach && memory_behind(memory) != memory &&
        (!*stalled || passes++ < g_ascii_strtoull(stalled, NULL, 10)))
        seconds *= factor;
    enqueue(GIVEN_STREAM, (Activity){ACTIVITY_KERNEL}, seconds, do_nothing, NULL, 0);
    return fault("stream_through");
}

static const char *synchronise(void)
{
    scripted_wait();
    return fault("synchronise");
}

static const char *checksum(const void *memory, size_t words, SumKind kind, uint64_t *sum)
{
    const uint64_t *real = scripted_memory(memory);
    gpu.launching_is_cold = false;
    *sum = 0;
    for (size_t i = 0; i < words; i++)
        *sum += (kind == SUM_STRONG ? digest_term : checksum_term)(real[i], i);
    return fault("checksum");
}

static const char *bracket_open(G_GNUC_UNUSED BracketKind kind, bool is_blocked)
{
    gpu.is_blocked = is_blocked;
    gpu.reading = (BracketReading){0};
    return fault("bracket_open");
}

static const char *bracket_close(BracketReading *reading)
{
    gpu.is_blocked = false;
    *reading = gpu.reading;
    reading->work_escaped |= neighbour_meets_probe();
    return synchronise();
}

static const char *count_slices(double seconds, TimeSlices *slices)
{
    gpu.now_s += seconds;
    neighbour_take_slices(gpu.now_s, seconds, slices);
    return fault("count_slices");
}

static const char *measure_ceilings(Ceilings *ceilings)
{
    ceilings->gpu = (SideCeilings){1e12, 1e12, 1e12, 1e13, 5e12, 1e12};
    ceilings->cpu = (SideCeilings){1e10, 1e10, 1e10, 1e11, 5e10, 1e10};
    ceilings->pinned = (LinkCeilings){SCRIPTED_PINNED_BYTES_PER_S, SCRIPTED_PINNED_BYTES_PER_S};
    ceilings->pageable =
        (LinkCeilings){SCRIPTED_PAGEABLE_BYTES_PER_S, SCRIPTED_PAGEABLE_BYTES_PER_S};
    ceilings->two_way_bytes_per_s = 2 * SCRIPTED_PINNED_BYTES_PER_S;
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

const Device gpuexp_device = {"scripted",
                              now_s,
                              connect_gpu,
                              open_gpu,
                              stream,
                              allocate,
                              memory_release,
                              SCRIPTED_PAGE_BYTES,
                              pin,
                              memory_unpin,
                              map,
                              allocate_pinned,
                              g_free,
                              copy,
                              fill,
                              evict_cache,
                              stream_through,
                              synchronise,
                              checksum,
                              bracket_open,
                              bracket_close,
                              measure_ceilings,
                              mark,
                              identify,
                              neighbour_disturbance,
                              count_slices,
                              copy_beside,
                              follow,
                              drain,
                              capture_begin,
                              capture_end,
                              replay,
                              drop_graph,
                              trace_begin,
                              trace_mark,
                              trace_read,
                              trace_end,
                              trace_can_end,
                              energy_begin,
                              energy_steps,
                              energy_end};
