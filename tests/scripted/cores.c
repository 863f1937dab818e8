// Preloaded, this tells a program that it may use SCRIPTED_CORES CPUs, however many there are.
#include <sched.h>
#include <stdlib.h>

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): the library's are reserved
int sched_getaffinity(__attribute__((unused)) pid_t pid, size_t bytes, cpu_set_t *allowed)
{
    const char *cores = getenv("SCRIPTED_CORES");
    CPU_ZERO_S(bytes, allowed);
    for (long cpu = 0; cpu < strtol(cores ? cores : "1", NULL, 10); cpu++)
        CPU_SET_S((size_t)cpu, bytes, allowed);
    return 0;
}
