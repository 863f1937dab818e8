// OpenBLAS picks its kernels and starts its threads as it loads. It is loaded here with one thread,
// and loaded again with OPENBLAS_CORETYPE set if it took the CPU for an older one.
#include "common/openblas.h"

#include <cblas.h>
#include <dlfcn.h>
#include <omp.h>
#include <strings.h>

#include "common/simd.h"

#define CORE_VARIABLE "OPENBLAS_CORETYPE"

typedef struct {
    void *handle;
    __typeof__(cblas_sgemm) *sgemm;
    __typeof__(cblas_dgemm) *dgemm;
    __typeof__(openblas_set_num_threads) *set_threads;
    __typeof__(openblas_get_num_threads) *get_threads;
    const char *config, *core;
    int threading;
    char description[GX_REASON_BYTES]; // without a handle, what went wrong
} Library;

// A process has one OpenBLAS.
static Library library;

// A core that is not listed is taken to be newer than these.
static bool is_below_the_cpu(const char *core)
{
    static const char *const before_avx2[] = {
        "Unknown",      "Katmai",      "Coppermine", "Northwood",   "Prescott",
        "Banias",       "Atom",        "Core2",      "Penryn",      "Dunnington",
        "Nehalem",      "Athlon",      "Opteron",    "Nano",        "Barcelona",
        "Opteron_SSE3", "Sandybridge", "Bobcat",     "Steamroller", "Bulldozer",
        "Piledriver",   NULL};
    static const char *const before_avx512[] = {"Haswell", "Zen", "Excavator", NULL};
    static const char *const *const cores[] = {
        [SIMD_PORTABLE] = before_avx2, [SIMD_AVX2] = before_avx512};
    for (int level = SIMD_PORTABLE; level < (int)simd_supported(); level++)
        for (const char *const *name = cores[level]; *name; name++)
            if (strcasecmp(core, *name) == 0)
                return true;
    return false;
}

// Sets a variable, or with NULL removes it. The caller frees the old value, which is returned.
static char *swap_variable(const char *name, const char *value)
{
    const char *old = getenv(name);
    char *kept = old ? strdup(old) : NULL;
    if (value)
        setenv(name, value, 1);
    else
        unsetenv(name);
    return kept;
}

static void *open_with_one_thread(const char *core)
{
    char *old_threads = swap_variable("OPENBLAS_NUM_THREADS", "1");
    char *old_core = swap_variable(CORE_VARIABLE, core);
    void *handle = dlopen("libopenblas.so.0", RTLD_LAZY);
    free(swap_variable("OPENBLAS_NUM_THREADS", old_threads));
    free(swap_variable(CORE_VARIABLE, old_core));
    free(old_threads);
    free(old_core);
    return handle;
}

#define FIND(handle, function) ((__typeof__(function) *)dlsym(handle, #function))

// With no `core`, OpenBLAS chooses.
static bool open_library(const char *core)
{
    if (library.handle)
        dlclose(library.handle);
    library.handle = NULL;
    void *handle = open_with_one_thread(core);
    if (!handle || !FIND(handle, cblas_sgemm) || !FIND(handle, openblas_get_corename)) {
        snprintf(library.description, sizeof library.description, "cannot load OpenBLAS: %s",
                 dlerror());
        return false;
    }
    library = (Library){.handle = handle,
                        .sgemm = FIND(handle, cblas_sgemm),
                        .dgemm = FIND(handle, cblas_dgemm),
                        .set_threads = FIND(handle, openblas_set_num_threads),
                        .get_threads = FIND(handle, openblas_get_num_threads),
                        .config = FIND(handle, openblas_get_config)(),
                        .core = FIND(handle, openblas_get_corename)(),
                        .threading = FIND(handle, openblas_get_parallel)()};
    return true;
}

static void describe(const char *choice)
{
    const char *threading = library.threading == OPENBLAS_OPENMP   ? "OpenMP"
                            : library.threading == OPENBLAS_THREAD ? "pthreads"
                                                                   : "no threads";
    char version[32] = "?";
    sscanf(library.config, "OpenBLAS %31s", version);
    snprintf(library.description, sizeof library.description, "OpenBLAS %s, %s, %s kernels (%s)",
             version, threading, library.core, choice);
}

static void load(void)
{
    const char *named = getenv(CORE_VARIABLE);
    bool user_chose = named && *named;
    char choice[64];
    if (!open_library(user_chose ? named : NULL))
        return;
    snprintf(choice, sizeof choice, "%s", user_chose ? CORE_VARIABLE " is set" : "detected");
    if (!user_chose && is_below_the_cpu(library.core)) {
        snprintf(choice, sizeof choice, "it detected %s", library.core);
        if (!open_library(simd_supported() == SIMD_AVX512 ? "SkylakeX" : "Haswell"))
            return;
    }
    describe(choice);
}

const char *openblas_describe(void)
{
    if (!*library.description)
        load();
    return library.description;
}

const char *openblas_accepts(gx_call *call)
{
    const char *description = openblas_describe();
    if (!library.handle)
        return description;
    if (call->threads == 1)
        return NULL;
    if (library.threading == OPENBLAS_SEQUENTIAL)
        return "this OpenBLAS is built without threads; install its pthreads or OpenMP build";
    const char *limit = strstr(library.config, "MAX_THREADS=");
    unsigned long most = limit ? strtoul(strchr(limit, '=') + 1, NULL, 10) : UINT32_MAX;
    if (call->threads > most)
        return gx_reason(call->point, "this OpenBLAS is built for at most %lu threads", most);
    return NULL;
}

const char *openblas_setup(gx_call *call)
{
    const char *problem = openblas_accepts(call);
    if (!problem && is_below_the_cpu(library.core))
        call->flag = "weak-blas";
    return problem;
}

void openblas_multiply(const MatrixProduct *product)
{
    enum CBLAS_TRANSPOSE b_form = product->transposes_b ? CblasTrans : CblasNoTrans;
    if (product->type == GX_F32)
        library.sgemm(CblasRowMajor, CblasNoTrans, b_form, product->m, product->n, product->k, 1,
                      product->a, product->k, product->b, matrix_b_stride(product), 0, product->c,
                      product->c_stride);
    else
        library.dgemm(CblasRowMajor, CblasNoTrans, b_form, product->m, product->n, product->k, 1,
                      product->a, product->k, product->b, matrix_b_stride(product), 0, product->c,
                      product->c_stride);
}

// The threads start here, where the runner gives every usable CPU for them to inherit.
const char *openblas_threaded_setup(gx_call *call)
{
    const char *problem = openblas_setup(call);
    if (problem)
        return problem;
    library.set_threads((int)call->threads);
    int threads = library.get_threads();
    if (threads == (int)call->threads)
        return NULL;
    openblas_threaded_teardown(call);
    return gx_reason(call->point, "OpenBLAS took %d threads, not %u", threads, call->threads);
}

void openblas_threaded_multiply(const gx_call *call, const MatrixProduct *product)
{
    // The OpenMP build follows OpenMP's count, which the runner resets after a check.
    if (library.threading == OPENBLAS_OPENMP)
        omp_set_num_threads((int)call->threads);
    openblas_multiply(product);
}

// Idle pthreads would spin into the next case, and no public call ends them. OpenBLAS's own
// shutdown does, and keeps its buffers mapped; the count is reset so that it does not start them
// all again. Where those are hidden, unloading ends the threads too.
void openblas_threaded_teardown(gx_call *call)
{
    library.set_threads(1);
    if (library.threading != OPENBLAS_THREAD || call->threads == 1)
        return;
    int (*end_threads)(void) = (int (*)(void))dlsym(library.handle, "blas_thread_shutdown_");
    int *threads_started = dlsym(library.handle, "blas_num_threads");
    if (end_threads && threads_started) {
        end_threads();
        *threads_started = 1;
    } else {
        load();
    }
}
