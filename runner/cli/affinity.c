// muParser brings in libgomp, which under OMP_PROC_BIND pins the process to one CPU as it loads.
// That would make `all` one thread, here and in every worker. So the mask is saved before any
// library starts, and put back once they all have.
#include <sched.h>

#include "device/topology.h"

static cpu_set_t inherited[MAX_CPUS / CPU_SETSIZE];

static void save_affinity(void)
{
    sched_getaffinity(0, sizeof inherited, inherited);
}

__attribute__((section(".preinit_array"), used)) static void (*const saves)(void) = save_affinity;

__attribute__((constructor)) static void restore_affinity(void)
{
    sched_setaffinity(0, sizeof inherited, inherited);
}
