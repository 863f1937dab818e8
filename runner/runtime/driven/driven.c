// Julia, MATLAB and any other language that has a driver. Its functions make and own their data, so
// a point's only buffers are its outputs, which planning finds by calling the reference.
#include "runtime/driven/driven.h"

#include <math.h>
#include <stdio.h>

#include "base/files.h"
#include "base/signals.h"
#include "base/text.h"
#include "base/units.h"
#include "program/variables.h"
#include "record/task.h"

// Guesses: for packages that must first be compiled, and for the functions themselves.
enum { STARTING_S = 900, COMPILING_S = 30 };

// What the reference gives at one problem.
typedef struct {
    GArray *outputs; // of DriverOutput; empty if it has failed
    const char *skip_reason;
    uint64_t largest_input; // in elements
    bool gives_nothing;
    bool varies; // on new inputs, while the shapes stay
} Found;

static void found_free(void *found)
{
    g_array_unref(((Found *)found)->outputs);
    g_free(found);
}

static void *open_driven(const Spec *spec, GPtrArray *variants)
{
    g_auto(GStrv) of_worker = worker_environment(NULL);
    Driven driven = {spec, g_ptr_array_ref(variants),
                     .of_user = variables_of_user(of_worker, spec->gpu_ordinal),
                     .found = g_hash_table_new_full(NULL, NULL, NULL, found_free)};
    return g_memdup2(&driven, sizeof driven);
}

static void close_driven(void *state)
{
    Driven *driven = state;
    driver_process_stop(&driven->probe);
    if (driven->scratch)
        folder_remove(driven->scratch);
    g_free(driven->scratch);
    g_ptr_array_unref(driven->variants);
    json_decref(driven->of_user);
    g_hash_table_unref(driven->found);
    g_free(driven);
}

static const char *missing_interpreter(void *state, const OwnVariant *variant)
{
    return driven_missing(state, variant);
}

static const char *as_text(json_t *value)
{
    g_autofree char *text = json_dumps(value, JSON_COMPACT);
    json_decref(value);
    return text_keep(text);
}

static Loadable provide_function(void *state, const VariantUse *use,
                                 G_GNUC_UNUSED Problems *problems)
{
    const char *function = as_text(driven_describe(state, use->variant));
    return (Loadable){CALLEE_DRIVEN, function, function,
                      as_text(driven_inputs_request(state, use->point, FIRST_GENERATION))};
}

static const char *start_probe(Driven *driven, const json_t *function)
{
    g_auto(GStrv) environment = variables_added(g_get_environ(), driven->of_user);
    driven->probe.limit_s = STARTING_S;
    return driver_process_start(&driven->probe, function, environment, driven->cores);
}

static bool start_driven(void *state, const Cpu *cpu, const char **libraries, GError **error)
{
    Driven *driven = state;
    const OwnVariant *first = driven->variants->pdata[0];
    g_autoptr(GError) cause = NULL;
    driven->cores = cpu->cores;
    if (!(driven->scratch = g_dir_make_tmp("gpuexp-XXXXXX", &cause)))
        return FAIL(error, EXIT_ENVIRONMENT, "%s", cause->message);
    if (driven_missing(driven, first))
        return true;
    g_autoptr(json_t) function = driven_describe(driven, first);
    const char *problem = start_probe(driven, function);
    if (problem)
        return signals_none(error) && FAIL(error, EXIT_ENVIRONMENT, "%s cannot start: %s",
                                           own_variant_label(first), problem);
    *libraries = text_add_word(*libraries, "; ", text_keep(driven->probe.fields[0]));
    driver_process_stop(&driven->probe);
    return true;
}

static const char *outputs_path(const Driven *driven, uint64_t generation)
{
    return text_format("%s/probed-%u", driven->scratch, (unsigned)generation);
}

static const char *call_once(Driven *driven, const Point *point, uint64_t generation, Found *found)
{
    DriverProcess *process = &driven->probe;
    g_autoptr(json_t) inputs = driven_inputs_request(driven, point, generation);
    const char *problem = driver_process_ask_for(process, inputs);
    if (!problem)
        found->largest_input =
            (uint64_t)fmin(fmax(driver_process_number(process, 0), 0), MAX_WHOLE_NUMBER);
    problem = problem ? problem : driver_process_ask(process, "call\t0\t1\t1");
    return problem
               ? problem
               : driver_process_outputs(process, outputs_path(driven, generation), found->outputs);
}

static bool have_same_shapes(const GArray *outputs, const GArray *others)
{
    bool are_same = outputs->len == others->len;
    for (guint i = 0; i < outputs->len && are_same; i++) {
        const DriverOutput *own = &g_array_index(outputs, DriverOutput, i);
        const DriverOutput *other = &g_array_index(others, DriverOutput, i);
        are_same =
            own->name == other->name && own->type == other->type && own->count == other->count;
    }
    return are_same;
}

// A failure here only leaves the inputs as they are.
static bool varies_on_new_inputs(Driven *driven, const Point *point, const GArray *first)
{
    g_autoptr(GArray) outputs = g_array_new(FALSE, FALSE, sizeof(DriverOutput));
    if (call_once(driven, point, NEW_GENERATION, &(Found){outputs})) {
        driver_process_stop(&driven->probe);
        return false;
    }
    return have_same_shapes(first, outputs) &&
           !files_are_equal(outputs_path(driven, FIRST_GENERATION),
                            outputs_path(driven, NEW_GENERATION));
}

// A function that fails here will fail again when it is measured, and be recorded then.
static Found probe(Driven *driven, const VariantUse *use)
{
    DriverProcess *process = &driven->probe;
    Found found = {g_array_new(FALSE, FALSE, sizeof(DriverOutput))};
    g_autoptr(json_t) function = driven_describe(driven, use->variant);
    const char *problem = NULL;
    if (!process->pid) {
        problem = start_probe(driven, function);
        problem =
            problem ? problem : driver_process_ask_for(process, json_object_get(function, "load"));
    }
    // A new process compiles as it goes, which patience does not allow for.
    process->limit_s = use->patience_s > 0
                           ? use->patience_s + COMPILING_S
                           : worker_reference_limit_s(driven->spec->method.timeout_s);
    problem = problem ? problem : call_once(driven, use->point, FIRST_GENERATION, &found);
    found.gives_nothing = !problem && found.outputs->len == 0;
    found.skip_reason = process->has_hung ? problem : NULL;
    found.varies = !problem && driven->spec->helpers[PURPOSE_INPUTS] &&
                   varies_on_new_inputs(driven, use->point, found.outputs);
    remove(outputs_path(driven, FIRST_GENERATION));
    remove(outputs_path(driven, NEW_GENERATION));
    if (problem || use->variant->device == GX_GPU)
        driver_process_stop(process);
    return found;
}

static bool find_outputs(void *state, const VariantUse *use, Binding *binding, Skip *skip,
                         Problems *problems, GError **error)
{
    Driven *driven = state;
    const gx_buffer *preset = &driven->spec->declared.preset;
    char *key = (char *)point_problem_key(use->point);
    binding->callee_holds_inputs = binding->has_inputs_function;
    if (preset->unchecked || !driven->scratch || !use->variant ||
        driven_missing(driven, use->variant))
        return true;
    if (!g_hash_table_contains(driven->found, key))
        g_hash_table_insert(driven->found, key,
                            g_memdup2((Found[]){probe(driven, use)}, sizeof(Found)));
    const Found *found = g_hash_table_lookup(driven->found, key);
    if (found->gives_nothing || found->outputs->len > MAX_BUFFERS)
        problem_at(problems, use->variant->node->origin,
                   "%s must return or change from 1 to %d numbers or arrays of numbers, for those "
                   "to be compared; or give the workload check: false",
                   own_variant_label(use->variant), MAX_BUFFERS);
    // One that has failed gets an empty output, or a later success would go unchecked.
    for (guint i = 0; i < CLAMP(found->outputs->len, 1, MAX_BUFFERS); i++) {
        DriverOutput output = found->outputs->len ? g_array_index(found->outputs, DriverOutput, i)
                                                  : (DriverOutput){"result", GX_F64};
        BoundBuffer *buffer = &binding->buffers[binding->buffer_count++];
        *buffer = (BoundBuffer){*preset, FILL_CONSTANT};
        buffer->declared.name = output.name;
        buffer->declared.type = output.type;
        buffer->declared.role = GX_OUT;
        buffer->declared.count = output.count;
    }
    binding->held_inputs_vary = found->varies;
    binding->largest_held_input = found->largest_input;
    skip_for(skip, SKIP_OTHER, found->skip_reason);
    return signals_none(error);
}

// The probe holds the largest inputs, and is not needed again until sizes are added.
static bool end_probe(void *state, G_GNUC_UNUSED Run *run, G_GNUC_UNUSED GString *warnings,
                      G_GNUC_UNUSED GError **error)
{
    driver_process_stop(&((Driven *)state)->probe);
    return true;
}

static bool reopen_sources(void *state, G_GNUC_UNUSED const char *run_folder,
                           G_GNUC_UNUSED const Machine *machine, G_GNUC_UNUSED json_t *loaded,
                           GError **error)
{
    return end_probe(state, NULL, NULL, error);
}

static void list_own_drivers(void *state, json_t *paths)
{
    const GPtrArray *variants = ((const Driven *)state)->variants;
    for (guint i = 0; i < variants->len; i++) {
        const GPtrArray *words = ((const OwnVariant *)variants->pdata[i])->driver;
        for (guint j = 0; j < words->len; j++)
            if (g_path_is_absolute(words->pdata[j]))
                json_object_set_new(paths, strrchr(words->pdata[j], '/') + 1,
                                    json_string(words->pdata[j]));
    }
}

static json_t *no_scalars(G_GNUC_UNUSED void *state, G_GNUC_UNUSED const Point *point)
{
    return NULL;
}

const Runtime driven_runtime = {.open = open_driven,
                                .close = close_driven,
                                .missing = missing_interpreter,
                                .provide = provide_function,
                                .build = end_probe,
                                .keep = driven_keep,
                                .reopen = reopen_sources,
                                .list_outside_files = list_own_drivers,
                                .start = start_driven,
                                .find_buffers = find_outputs,
                                .found_scalars = no_scalars};
