#include "measure/thread_clock.h"

#include <math.h>
#include <sys/resource.h>

#include "base/clock.h"
#include "measure/proc.h"

static _Thread_local struct {
    double idle_s;
    long waits;
} before;

bool thread_clock_is_fine(void)
{
    static int answer = -1;
    if (answer < 0) {
        double first_s = clock_read_s(CLOCK_THREAD_CPUTIME_ID);
        double step_s = clock_read_s(CLOCK_THREAD_CPUTIME_ID) - first_s;
        answer = step_s > 0 && step_s < 1e-3;
    }
    return answer;
}

// As the kernel numbers a thread's clock. pthread_getcpuclockid needs a handle, which only the
// thread's starter has.
static clockid_t clock_of(int id)
{
    return (clockid_t)(~(unsigned)id << 3 | 6);
}

GArray *thread_clock_read_all(void)
{
    GArray *times = g_array_new(FALSE, FALSE, sizeof(ThreadTime));
    g_autoptr(GArray) threads = proc_ids_in("/proc/self/task");
    for (guint i = 0; i < threads->len; i++) {
        pid_t id = g_array_index(threads, pid_t, i);
        ThreadTime time = {id, clock_read_s(clock_of(id))};
        if (!isnan(time.cpu_s))
            g_array_append_val(times, time);
    }
    return times;
}

static double own_idle_s(void)
{
    double cpu_s = clock_read_s(CLOCK_THREAD_CPUTIME_ID);
    return clock_read_s(CLOCK_MONOTONIC) - cpu_s;
}

static long own_waits(void)
{
    struct rusage usage;
    getrusage(RUSAGE_THREAD, &usage);
    return usage.ru_nvcsw;
}

void thread_clock_begin_losses(void)
{
#pragma omp parallel
    {
        before.waits = own_waits() + 1; // zero is a thread that has started since
        before.idle_s = own_idle_s();
    }
}

double thread_clock_end_losses(void)
{
    double lost_s = 0;
#pragma omp parallel reduction(+ : lost_s)
    {
        double idle_s = own_idle_s() - before.idle_s;
        lost_s += own_waits() + 1 == before.waits ? fmax(idle_s, 0) : 0;
    }
    return thread_clock_is_fine() ? lost_s : 0;
}
