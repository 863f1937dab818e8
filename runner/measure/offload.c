#include "measure/offload.h"

#include <dlfcn.h>

#include "base/text.h"

enum { ACC_DEVICE_HOST = 2, ACC_DEVICE_NVIDIA = 5 };

// GCC's, which is not the worker's own if clang built that.
typedef struct {
    int (*count_devices)(void);
    void (*choose_device)(int device);
    void (*choose_acc_device)(int device, int kind);
    int (*associate)(const void *host, const void *on_device, size_t bytes, size_t offset,
                     int device);
    int (*disassociate)(const void *host, int device);
} Runtime;

static Runtime runtime;
static int gpu;
static GHashTable *lent;

static bool open_runtime(void)
{
    void *library = dlopen("libgomp.so.1", RTLD_LAZY | RTLD_NOLOAD);
    if (!library)
        return false;
    *(void **)&runtime.count_devices = dlsym(library, "omp_get_num_devices");
    *(void **)&runtime.choose_device = dlsym(library, "omp_set_default_device");
    *(void **)&runtime.choose_acc_device = dlsym(library, "acc_set_device_num");
    *(void **)&runtime.associate = dlsym(library, "omp_target_associate_ptr");
    *(void **)&runtime.disassociate = dlsym(library, "omp_target_disassociate_ptr");
    return true;
}

static bool offloads(const gx_variant *variant)
{
    return variant->flags & (GX_OPENMP_TARGET | GX_OPENACC);
}

void offload_bind_by_environment(uint32_t device)
{
    g_setenv("OMP_TARGET_OFFLOAD", device == GX_GPU ? "mandatory" : "disabled", TRUE);
    g_setenv("ACC_DEVICE_TYPE", device == GX_GPU ? "nvidia" : "host", TRUE);
}

// OpenACC's device is chosen outright, since its own start refuses one that OpenMP has opened.
const char *offload_bind(const gx_variant *variant, int gpu_ordinal)
{
    bool is_on_gpu = variant->device == GX_GPU;
    if (!offloads(variant))
        return NULL;
    if (!open_runtime())
        return "it offloads through GCC's OpenMP runtime, which is not loaded";
    int host = runtime.count_devices();
    if (is_on_gpu && gpu_ordinal >= host)
        return "the OpenMP runtime finds no GPU, so it would run on the host; install GCC's "
               "plug-in for it, which is libgomp-plugin-nvptx1 on Debian and Ubuntu";
    gpu = is_on_gpu ? gpu_ordinal : gpu;
    runtime.choose_device(is_on_gpu ? gpu : host);
    if (variant->flags & GX_OPENACC)
        runtime.choose_acc_device(is_on_gpu ? gpu : 0,
                                  is_on_gpu ? ACC_DEVICE_NVIDIA : ACC_DEVICE_HOST);
    return NULL;
}

// Each address stands for itself, so is_device_ptr and deviceptr hold too.
const char *offload_lend(const gx_variant *variant, const Shape *shape, void *const *on_device)
{
    if (!offloads(variant) || variant->device != GX_GPU)
        return NULL;
    lent = lent ? lent : g_hash_table_new(NULL, NULL);
    for (uint32_t i = 0; i < shape->count; i++) {
        const Buffer *buffer = &shape->buffers[i];
        if (buffer->bytes > 0 && g_hash_table_add(lent, on_device[i]) &&
            runtime.associate(on_device[i], on_device[i], buffer->bytes, 0, gpu) != 0)
            return text_format("the OpenMP runtime does not take %s for GPU memory",
                               buffer->declared.name);
    }
    return NULL;
}

static gboolean take_back(void *memory, G_GNUC_UNUSED void *value, G_GNUC_UNUSED void *unused)
{
    runtime.disassociate(memory, gpu);
    return TRUE;
}

void offload_take_back(void)
{
    if (lent)
        g_hash_table_foreach_remove(lent, take_back, NULL);
}
