#include "measure/pools.h"

#include <dlfcn.h>
#include <link.h>
#include <omp.h>
#include <string.h>

#include "base/text.h"

enum { OPENBLAS_PTHREADS = 1 };

static const struct {
    const char *variable, *setter;
    const char *threading; // a function that tells its kind of threads
} pools[] = {
    {"OPENBLAS_NUM_THREADS", "openblas_set_num_threads", "openblas_get_parallel"},
    {"OPENBLAS_NUM_THREADS", "openblas_set_num_threads64_", "openblas_get_parallel64_"},
    {"OPENBLAS_NUM_THREADS", "scipy_openblas_set_num_threads", "scipy_openblas_get_parallel"},
    {"OPENBLAS_NUM_THREADS", "scipy_openblas_set_num_threads64_", "scipy_openblas_get_parallel64_"},
    {"MKL_NUM_THREADS", "MKL_Set_Num_Threads"},
    {"BLIS_NUM_THREADS", "bli_thread_set_num_threads"},
};

void pools_size_by_environment(uint32_t threads)
{
    for (size_t i = 0; i < G_N_ELEMENTS(pools); i++)
        g_setenv(pools[i].variable, text_format("%u", threads), TRUE);
}

// A count travels in a register, so it serves for a parameter of 32 bits or of 64.
bool pools_size(const char *module_path, uint32_t threads)
{
    void *module = dlopen(module_path, RTLD_LAZY | RTLD_NOLOAD);
    int team = omp_get_max_threads();
    bool has_own_threads = false;
    for (size_t i = 0; module && i < G_N_ELEMENTS(pools); i++) {
        void (*set)(int64_t) = __extension__(void (*)(int64_t)) dlsym(module, pools[i].setter);
        int (*threading)(void) = pools[i].threading ? __extension__(int (*)(void))
                                                          dlsym(module, pools[i].threading)
                                                    : NULL;
        if (!set)
            continue;
        set(threads);
        has_own_threads |= !threading || threading() == OPENBLAS_PTHREADS;
    }
    omp_set_num_threads(team); // an OpenMP build of OpenBLAS has changed it
    if (module)
        dlclose(module);
    return has_own_threads;
}

static int note_library(struct dl_phdr_info *library, G_GNUC_UNUSED size_t size, void *paths)
{
    const char *name = strrchr(library->dlpi_name, '/');
    if (name && (strstr(name, "blas") || strstr(name, "blis") || strstr(name, "mkl_rt")))
        g_ptr_array_add(paths, (char *)library->dlpi_name);
    return 0;
}

// OpenBLAS's new threads spin for a while, on cores that another library's may need. It starts them
// again when it has work, as it does after a fork.
static void end_idle_threads(const char *path)
{
    void *library = dlopen(path, RTLD_LAZY | RTLD_NOLOAD);
    int (*end)(void) =
        library ? __extension__(int (*)(void)) dlsym(library, "blas_thread_shutdown_") : NULL;
    if (end)
        end();
    if (library)
        dlclose(library);
}

void pools_size_all(uint32_t threads)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    dl_iterate_phdr(note_library, paths);
    for (guint i = 0; i < paths->len; i++) {
        pools_size(paths->pdata[i], threads);
        end_idle_threads(paths->pdata[i]);
    }
}
