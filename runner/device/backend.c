#include "device/backend.h"

#include <dlfcn.h>

#include "base/clock.h"
#include "base/files.h"
#include "base/text.h"

static double host_now_s(void)
{
    return clock_read_s(CLOCK_MONOTONIC);
}

static const char *load(Backend *backend, const char *path)
{
    void *library = dlopen(path, RTLD_NOW);
    const Device *found = library ? dlsym(library, "gpuexp_device") : NULL;
    if (!found)
        return text_keep(dlerror());
    backend->device = *found;
    backend->has_own_clock = found->now_s != NULL;
    backend->device.now_s = found->now_s ? found->now_s : host_now_s;
    backend->module_suffix = found->name;
    return NULL;
}

bool backend_begin(Backend *backend, int ordinal, GError **error)
{
    *backend =
        (Backend){.device = {"none", host_now_s}, .module_suffix = "cuda", .ordinal = ordinal};
    const char *substitute = g_getenv("GPUEXP_DEVICE");
    const char *problem = substitute ? load(backend, substitute) : NULL;
    return !problem || FAIL(error, EXIT_ENVIRONMENT, "GPUEXP_DEVICE: %s", problem);
}

const char *backend_load(Backend *backend)
{
    if (backend->device.open)
        return NULL;
    g_autofree char *path = program_file("device-cuda.so");
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return "gpuexp was built without CUDA; install nvcc and build it again";
    const char *problem = load(backend, path);
    return problem ? text_format("the CUDA runtime cannot be loaded: %s", problem) : NULL;
}

void backend_open_gpu(Backend *backend)
{
    if (backend->ordinal == NO_GPU_WANTED)
        return;
    backend->no_gpu_reason = backend_load(backend);
    if (!backend->no_gpu_reason)
        // NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): a failed load always gives a reason
        backend->no_gpu_reason = text_keep(backend->device.open(backend->ordinal, &backend->gpu));
    if (backend->no_gpu_reason)
        backend->gpu = (Gpu){0};
}
