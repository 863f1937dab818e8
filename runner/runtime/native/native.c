// C, C++, CUDA and Fortran: each variant becomes a module, which gpuexp-worker loads.
#include "base/files.h"
#include "base/text.h"
#include "runtime/native/compile.h"
#include "runtime/native/keep.h"
#include "runtime/native/toolchain.h"
#include "runtime/runtime.h"
#include "workload/worker.h"

static void *open_native(const Spec *spec, GPtrArray *variants)
{
    Native *native = g_new(Native, 1);
    *native = (Native){spec, g_ptr_array_ref(variants),
                       g_ptr_array_new_with_free_func((GDestroyNotify)build_free),
                       g_hash_table_new(NULL, NULL)};
    for (Language language = LANGUAGE_C; language <= LANGUAGE_FORTRAN; language++)
        native->missing_compiler[language] = toolchain_missing(language);
    return native;
}

static void close_native(void *state)
{
    Native *native = state;
    if (native->is_staged)
        folder_remove(native->folder);
    g_ptr_array_unref(native->variants);
    g_ptr_array_unref(native->builds);
    g_hash_table_unref(native->builds_by_key);
    g_free(native->folder);
    g_free(native);
}

static const char *missing_compiler(void *state, const OwnVariant *variant)
{
    const Native *native = state;
    const char *missing = native->missing_compiler[LANGUAGE_C];
    for (guint i = 0; !missing && i < variant->sources->len; i++)
        missing = native->missing_compiler[language_of(variant->sources->pdata[i])];
    return missing;
}

static Loadable provide_module(void *state, const VariantUse *use, Problems *problems)
{
    Native *native = state;
    const Build *build =
        builds_provide(native, use->variant, use->point, use->values, use->buffers, problems);
    if (!build)
        return (Loadable){0};
    return (Loadable){build->name, native->folder ? build_module_path(native, build) : NULL};
}

static bool build_modules(void *state, Run *run, GString *warnings, GError **error)
{
    Native *native = state;
    if (!native_compile(native, &run->machine, warnings, error))
        return false;
    for (Language language = 0; language < LANGUAGE_COUNT; language++)
        run->libraries = text_add_word(run->libraries, "; ", native->versions[language]);
    return true;
}

static bool keep_modules(void *state, const char *run_folder, GError **error)
{
    return native_keep(state, run_folder, error);
}

static void reopen_modules(void *state, const char *run_folder)
{
    g_autofree char *modules = g_build_filename(run_folder, "code", NULL);
    ((Native *)state)->folder = g_canonicalize_filename(modules, NULL);
}

static void list_libraries(void *state, GPtrArray *paths)
{
    const GPtrArray *variants = ((const Native *)state)->variants;
    for (guint i = 0; i < variants->len; i++)
        if (((const OwnVariant *)variants->pdata[i])->library)
            g_ptr_array_add(paths, (char *)((const OwnVariant *)variants->pdata[i])->library);
}

static const char *own_worker(G_GNUC_UNUSED void *state)
{
    return OWN_WORKER;
}

const Runtime native_runtime = {open_native,    close_native,   missing_compiler,
                                provide_module, build_modules,  keep_modules,
                                reopen_modules, list_libraries, own_worker};
