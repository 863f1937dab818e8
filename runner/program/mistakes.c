#include "program/mistakes.h"

#include <math.h>
#include <stdlib.h>

#define OUTLASTS 3 // kernels that run this many times as long as their launches took; a guess

// The launches of one process since it last waited for the GPU.
typedef struct {
    uint32_t launches;
    int64_t began_ns, returned_ns;
    double loading_s; // inside those launches
    uint32_t first_request, last_request;
    bool is_watched; // by an event or a query after its last launch
    const Event *waiter;
    double running_s;
    int64_t done_ns;
} Burst;

typedef struct {
    Burst open;
    GArray *unwaited; // of Burst: those that no wait of the program's own has ended
    bool has_launched;
} Queue;

static bool holds_host(const Event *call)
{
    return call->kind == EVENT_WAITING || call->kind == EVENT_FREEING ||
           call->kind == EVENT_ENDING || call->traits & EVENT_HOLDS;
}

static void follow_call(Queue *queue, const Event *call)
{
    Burst *burst = &queue->open;
    if (call->kind == EVENT_LOADING && call->start_ns < burst->returned_ns)
        burst->loading_s += event_time_s(call);
    if (call->traits & EVENT_IS_INNER)
        return;
    if (call->kind == EVENT_LAUNCHING) {
        if (burst->launches++ == 0) {
            burst->began_ns = call->start_ns;
            burst->first_request = call->request;
        }
        burst->returned_ns = call->end_ns;
        burst->last_request = call->request;
        burst->is_watched = false;
    }
    burst->is_watched |= call->kind == EVENT_WATCHING;
    if (!holds_host(call))
        return;
    burst->waiter = call;
    if (burst->launches > 0 && call->kind != EVENT_WAITING && !burst->is_watched)
        g_array_append_val(queue->unwaited, *burst);
    *burst = (Burst){0};
}

static int compare_with_burst(const void *request, const void *burst)
{
    uint32_t own = *(const uint32_t *)request;
    return (own > ((const Burst *)burst)->last_request) -
           (own < ((const Burst *)burst)->first_request);
}

static void add_kernel(const Queue *queue, const Event *kernel)
{
    const GArray *bursts = queue->unwaited;
    Burst *burst = bursts->len == 0 ? NULL
                                    : bsearch(&kernel->request, bursts->data, bursts->len,
                                              sizeof(Burst), compare_with_burst);
    if (!burst)
        return;
    burst->running_s += event_time_s(kernel);
    burst->done_ns = MAX(burst->done_ns, kernel->end_ns);
}

// A burst counts if its waiter, which is there for something else, sat out most of its kernels.
static void add_bursts(const Events *events, const GArray *bursts, Unwaited *unwaited,
                       double *longest_s)
{
    for (guint i = 0; i < bursts->len; i++) {
        const Burst *burst = &g_array_index(bursts, Burst, i);
        double launching_s =
            fmax(1e-9 * (double)(burst->returned_ns - burst->began_ns) - burst->loading_s, 0);
        double waited_s =
            1e-9 * (double)(MIN(burst->done_ns, burst->waiter->end_ns) - burst->waiter->start_ns);
        if (burst->running_s <= OUTLASTS * launching_s || waited_s < burst->running_s / 2)
            continue;
        unwaited->launches += burst->launches;
        unwaited->launching_s += launching_s;
        unwaited->running_s += burst->running_s;
        if (burst->running_s > *longest_s) {
            *longest_s = burst->running_s;
            unwaited->waiter = event_name(events, burst->waiter);
            unwaited->waiter_copies = (burst->waiter->traits & EVENT_HOLDS) != 0;
        }
    }
}

// A small copy's call also sits out the kernels before it, and that time is theirs.
static void add_small_copies(const Events *events, WholeProgram *whole)
{
    int64_t computing_until_ns = 0;
    int64_t counted_until_ns = 0;
    for (guint i = 0; i < events->all->len; i++) {
        const Event *event = events_at(events, i);
        int64_t from_ns = MAX(event->start_ns, computing_until_ns);
        if (event->kind == EVENT_KERNEL) {
            whole->small_copies_s -=
                1e-9 * (double)MAX(MIN(event->end_ns, counted_until_ns) - from_ns, 0);
            computing_until_ns = MAX(computing_until_ns, event->end_ns);
        } else if (event->traits & EVENT_IS_SMALL && !event_is_on_gpu(event)) {
            whole->small_copies++;
            whole->small_copies_s +=
                1e-9 * (double)MAX(event->end_ns - MAX(from_ns, counted_until_ns), 0);
            counted_until_ns = MAX(counted_until_ns, event->end_ns);
        }
    }
}

void mistakes_find(const Events *events, WholeProgram *whole)
{
    g_autofree Queue *queues = g_new0(Queue, events->processes);
    for (uint32_t i = 0; i < events->processes; i++)
        queues[i].unwaited = g_array_new(FALSE, FALSE, sizeof(Burst));
    for (guint i = 0; i < events->all->len; i++) {
        const Event *event = events_at(events, i);
        Queue *queue = &queues[event->process];
        bool is_outer = !(event->traits & EVENT_IS_INNER);
        if (!event_is_on_gpu(event))
            follow_call(queue, event);
        queue->has_launched |= event->kind == EVENT_LAUNCHING;
        whole->late_allocations +=
            is_outer && event->kind == EVENT_ALLOCATING && queue->has_launched;
        if (is_outer && event->kind == EVENT_STARTING &&
            event_time_s(event) > whole->first_call_s) {
            whole->first_call = event_name(events, event);
            whole->first_call_s = event_time_s(event);
        }
    }
    for (guint i = 0; i < events->all->len; i++)
        if (events_at(events, i)->kind == EVENT_KERNEL)
            add_kernel(&queues[events_at(events, i)->process], events_at(events, i));
    double longest_s = 0;
    for (uint32_t i = 0; i < events->processes; i++) {
        add_bursts(events, queues[i].unwaited, &whole->unwaited, &longest_s);
        g_array_unref(queues[i].unwaited);
    }
    add_small_copies(events, whole);
    whole->unfinished = events->unfinished;
}
