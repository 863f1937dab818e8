#include "runtime/native/compile.h"

#include <string.h>

#include "base/files.h"
#include "base/signals.h"
#include "base/text.h"
#include "runtime/native/commands.h"
#include "runtime/native/toolchain.h"
#include "runtime/native/vet.h"
#include "templates.h"

// Threads touch nothing but their own job: interning text is not safe for them.
typedef struct {
    const Build *build;
    const char *folder, *prototypes_path, *module_path;
    GString *output;
    bool failed;
    char *problem; // one that the compilers did not see
} Job;

static void job_free(Job *job)
{
    g_string_free(job->output, TRUE);
    g_free(job->problem);
    g_free(job);
}

static bool vet_routines(Job *job, const char *dump)
{
    const OwnVariant *variant = job->build->variant;
    const char *routines[] = {variant->function, variant->setup, variant->teardown};
    for (size_t i = 0; i < G_N_ELEMENTS(routines) && !job->problem; i++)
        job->problem = vet_fortran_routine(dump, routines[i]);
    return !job->problem;
}

static bool run_command(Job *job, char **command)
{
    g_autofree char *output = NULL;
    g_autofree char *complaints = NULL;
    g_autoptr(GError) cause = NULL;
    int status = 0;
    if (!g_spawn_sync(job->folder, command, NULL, G_SPAWN_DEFAULT, NULL, NULL, &output, &complaints,
                      &status, &cause)) {
        g_string_append_printf(job->output, "%s\n", cause->message);
        return false;
    }
    const char *last_word = command[g_strv_length(command) - 1];
    bool gives_dump = strcmp(last_word, DUMP_OPTION) == 0;
    bool gives_prototypes = strcmp(last_word, PROTOTYPES_OPTION) == 0;
    g_string_append_printf(job->output, "%s%s", gives_dump || gives_prototypes ? "" : output,
                           complaints);
    return status == 0 && (!gives_dump || vet_routines(job, output)) &&
           (!gives_prototypes || g_file_set_contents(job->prototypes_path, output, -1, NULL));
}

static void run_job(void *data, G_GNUC_UNUSED void *unused)
{
    Job *job = data;
    for (guint i = 0; i < job->build->commands->len && !job->failed; i++)
        job->failed = signal_caught() || !run_command(job, job->build->commands->pdata[i]);
    if (job->failed)
        return;
    job->problem = vet_openmp(job->module_path);
    job->problem = job->problem ? job->problem : vet_openmp(job->build->variant->library);
    job->failed = job->problem != NULL;
}

static Job *job_new(const Native *native, const Build *build)
{
    Job job = {build, spec_absolute_path(native->spec, "."),
               commands_prototypes_path(native, build), build_module_path(native, build),
               g_string_new("")};
    return g_memdup2(&job, sizeof job);
}

static bool stage(Native *native, GError **error)
{
    g_autoptr(GError) cause = NULL;
    native->folder = g_dir_make_tmp("gpuexp-XXXXXX", &cause);
    if (!native->folder)
        return FAIL(error, EXIT_ENVIRONMENT, "%s", cause->message);
    native->is_staged = true;
    return file_replace(native->folder, "gpuexp.h", template_gpuexp_h, error) &&
           file_replace(native->folder, "gx_module.inc", template_module_inc, error) &&
           file_replace(native->folder, "gx_signature.hpp", template_signature_hpp, error) &&
           file_replace(native->folder, "gx_launch.cuh", template_launch_cuh, error);
}

// A variant's builds mostly fail alike, so only its first failure is shown.
static bool report(const GPtrArray *jobs, GString *warnings, GError **error)
{
    g_autoptr(GHashTable) shown = g_hash_table_new(NULL, NULL);
    g_autoptr(GString) failures = g_string_new("");
    for (guint i = 0; i < jobs->len; i++) {
        const Job *job = jobs->pdata[i];
        const OwnVariant *variant = job->build->variant;
        if (!job->failed && g_hash_table_add(shown, (char *)text_keep(job->output->str)))
            g_string_append(warnings, job->output->str);
        if (!job->failed || !g_hash_table_add(shown, (OwnVariant *)variant))
            continue;
        Problems problems = {0};
        g_autoptr(GError) place = NULL;
        const char *name = text_format("%s/%s", device_names[variant->device], variant->name);
        if (job->problem)
            problem_at(&problems, variant->node->origin, "%s: %s", name, job->problem);
        else
            problem_at(&problems, variant->node->origin, "%s does not compile%s%s", name,
                       *job->build->defines ? " with " : "", job->build->defines);
        problems_none(&problems, &place);
        g_string_append_printf(failures, "%s%s\n", job->output->str, g_strchomp(place->message));
    }
    return failures->len == 0 || FAIL_LINES(error, EXIT_BAD_INPUT, "%s", g_strchomp(failures->str));
}

static void note_versions(Native *native)
{
    for (guint i = 0; i < native->builds->len; i++) {
        const GPtrArray *sources = ((const Build *)native->builds->pdata[i])->variant->sources;
        for (guint j = 0; j <= sources->len; j++) {
            int language = j < sources->len ? language_of(sources->pdata[j]) : LANGUAGE_C;
            if (!native->versions[language])
                native->versions[language] = toolchain_version((Language)language);
        }
    }
}

// A process loads one library of each name, so the second variant would time the first one's.
static bool has_distinct_libs(const Native *native, GError **error)
{
    g_autoptr(GHashTable) paths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Problems problems = {0};
    for (guint i = 0; i < native->builds->len && problems.count == 0; i++) {
        const OwnVariant *variant = ((const Build *)native->builds->pdata[i])->variant;
        for (guint j = 0; j < variant->libs->len; j++) {
            if (!commands_is_shared_object(variant->libs->pdata[j]))
                continue;
            const char *path = spec_absolute_path(native->spec, variant->libs->pdata[j]);
            char *name = g_path_get_basename(path);
            const char *earlier = g_hash_table_lookup(paths, name);
            if (earlier && earlier != path)
                problem_at(&problems, variant->node->origin,
                           "%s and %s have one name, so only one would be loaded; build them under "
                           "two names",
                           earlier, path);
            g_hash_table_insert(paths, name, (char *)path);
        }
    }
    return problems_none(&problems, error);
}

bool native_compile(Native *native, const Machine *machine, GString *warnings, GError **error)
{
    g_autoptr(GPtrArray) jobs = g_ptr_array_new_with_free_func((GDestroyNotify)job_free);
    if (native->builds->len == 0)
        return true;
    if (!has_distinct_libs(native, error) || !stage(native, error))
        return false;
    for (guint i = 0; i < native->builds->len; i++) {
        if (!commands_prepare(native, native->builds->pdata[i], &machine->gpu, error))
            return false;
        g_ptr_array_add(jobs, job_new(native, native->builds->pdata[i]));
    }
    note_versions(native);
    GThreadPool *pool = g_thread_pool_new(run_job, NULL, (gint)machine->cpu.cores, TRUE, NULL);
    for (guint i = 0; i < jobs->len; i++)
        g_thread_pool_push(pool, jobs->pdata[i], NULL);
    g_thread_pool_free(pool, FALSE, TRUE);
    if (signal_caught())
        return FAIL(error, EXIT_SIGNAL_BASE + signal_caught(), "stopped by a signal");
    return report(jobs, warnings, error);
}
