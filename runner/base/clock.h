// The host's clocks, for budgets, progress and CPU time. Calls are timed by the device interface's.
#ifndef BASE_CLOCK_H
#define BASE_CLOCK_H

#include <glib.h>
#include <math.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

static inline double clock_now_s(void)
{
    return (double)g_get_monotonic_time() / G_USEC_PER_SEC;
}

static inline double clock_read_s(clockid_t clock) // NaN if there is no such clock
{
    struct timespec now;
    return clock_gettime(clock, &now) == 0 ? (double)now.tv_sec + 1e-9 * (double)now.tv_nsec : NAN;
}

static inline double clock_of_process_s(pid_t pid) // zero for one that is gone
{
    clockid_t clock = 0;
    return clock_getcpuclockid(pid, &clock) == 0 ? fmax(clock_read_s(clock), 0) : 0;
}

static inline double clock_usage_s(int who) // RUSAGE_SELF or RUSAGE_CHILDREN
{
    struct rusage usage;
    getrusage(who, &usage);
    return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           1e-6 * (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec);
}

static inline double clock_tick_s(void) // the unit of the times in /proc
{
    return 1.0 / (double)sysconf(_SC_CLK_TCK);
}

#endif
