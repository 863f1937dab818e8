#include "device/backend.h"

#include <dlfcn.h>
#include <time.h>

#include "base/files.h"
#include "base/text.h"

static double host_now_s(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static const char *load(const char *path, Device *device)
{
    void *library = dlopen(path, RTLD_NOW);
    const Device *found = library ? dlsym(library, "gpuexp_device") : NULL;
    if (!found)
        return text_keep(dlerror());
    *device = *found;
    return NULL;
}

static const char *load_cuda(Device *device)
{
    g_autofree char *path = program_file("device-cuda.so");
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return "gpuexp was built without CUDA; install nvcc and build it again";
    const char *problem = load(path, device);
    return problem ? text_format("the CUDA runtime cannot be loaded: %s", problem) : NULL;
}

bool backend_open(Backend *backend, int ordinal, GError **error)
{
    *backend = (Backend){.device.name = "none", .module_suffix = "cuda"};
    const char *substitute = g_getenv("GPUEXP_DEVICE");
    if (substitute) {
        const char *problem = load(substitute, &backend->device);
        if (problem)
            return FAIL(error, EXIT_ENVIRONMENT, "GPUEXP_DEVICE: %s", problem);
        backend->module_suffix = backend->device.name;
    } else if (ordinal != NO_GPU_WANTED) {
        backend->no_gpu_reason = load_cuda(&backend->device);
    }
    if (!backend->device.now_s)
        backend->device.now_s = host_now_s;
    if (ordinal != NO_GPU_WANTED && !backend->no_gpu_reason)
        // NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): a failed load always gives a reason
        backend->no_gpu_reason = text_keep(backend->device.open(ordinal, &backend->gpu));
    if (backend->no_gpu_reason)
        backend->gpu = (Gpu){0};
    return true;
}
