#include "measure/offspring.h"

#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "measure/proc.h"

GArray *offspring_living(void)
{
    GArray *living = g_array_new(FALSE, FALSE, sizeof(pid_t));
    if (waitid(P_ALL, 0, &(siginfo_t){0}, WEXITED | WNOHANG | WNOWAIT) != 0)
        return living; // with no child, there is none to search for
    g_autoptr(GArray) all = proc_ids_in("/proc");
    pid_t worker = getpid();
    for (guint i = 0; i < all->len; i++) {
        pid_t pid = g_array_index(all, pid_t, i);
        if (pid != worker && getpgid(pid) == worker)
            g_array_append_val(living, pid);
    }
    return living;
}

// A fork server, not the worker, waits for the processes of its pool.
static double waited_for_by_s(pid_t pid)
{
    enum { USER = 14, SYSTEM }; // the fields, counted from the end of the program's name
    g_autofree char *path = g_strdup_printf("/proc/%d/stat", pid);
    g_autofree char *text = NULL;
    const char *rest = g_file_get_contents(path, &text, NULL, NULL) ? strrchr(text, ')') : NULL;
    g_auto(GStrv) fields = g_strsplit(rest ? rest : "", " ", 0);
    if (g_strv_length(fields) <= SYSTEM)
        return 0;
    return (g_ascii_strtod(fields[USER], NULL) + g_ascii_strtod(fields[SYSTEM], NULL)) *
           clock_tick_s();
}

double offspring_cpu_s(void)
{
    g_autoptr(GArray) living = offspring_living();
    double cpu_s = clock_usage_s(RUSAGE_CHILDREN);
    for (guint i = 0; i < living->len; i++) {
        pid_t pid = g_array_index(living, pid_t, i);
        cpu_s += clock_of_process_s(pid) + waited_for_by_s(pid);
    }
    return cpu_s;
}
