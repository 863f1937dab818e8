// What only NVML knows. It is loaded at run time, and where it is missing nothing is known.
#include <dlfcn.h>

#include "cuda.cuh"

namespace
{

// Its power cap, hardware slowdown, thermal slowdowns and power brake.
constexpr unsigned long long throttling_reasons = 0x4 | 0x8 | 0x20 | 0x40 | 0x80;
constexpr int success = 0, insufficient_size = 7;

void *library;
void *handle; // of the GPU

template <typename... Arguments> int call(const char *name, Arguments... arguments)
{
    void *function = library ? dlsym(library, name) : nullptr;
    return function ? reinterpret_cast<int (*)(Arguments...)>(function)(arguments...) : -1;
}

} // namespace

void nvml_open(const char *uuid, char *release, unsigned release_bytes)
{
    library = dlopen("libnvidia-ml.so.1", RTLD_NOW);
    if (call("nvmlInit_v2") != success)
        library = nullptr;
    call("nvmlSystemGetDriverVersion", release, release_bytes);
    if (call("nvmlDeviceGetHandleByUUID", uuid, &handle) != success)
        handle = nullptr;
}

// Processes are counted and not named, since a container sees other numbers for them.
GpuDisturbance nvml_disturbance()
{
    unsigned processes = 0;
    unsigned long long reasons = 0;
    if (!handle)
        return {};
    int status = call("nvmlDeviceGetComputeRunningProcesses_v3", handle, &processes,
                      static_cast<void *>(nullptr));
    call("nvmlDeviceGetCurrentClocksThrottleReasons", handle, &reasons);
    return {status == insufficient_size && processes > 1 ? processes - 1 : 0,
            (reasons & throttling_reasons) != 0};
}

bool nvml_read_energy(double *joules)
{
    unsigned long long millijoules = 0;
    bool is_read =
        handle && call("nvmlDeviceGetTotalEnergyConsumption", handle, &millijoules) == success;
    *joules = 1e-3 * static_cast<double>(millijoules);
    return is_read;
}
