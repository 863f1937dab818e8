// How a function's driver is started, and what it is asked to load and to make.
#include "runtime/driven/driven.h"

#include <inttypes.h>
#include <string.h>

#include "base/files.h"
#include "base/text.h"
#include "record/seed.h"

#define START_MATLAB "addpath(getenv('GPUEXP_DRIVERS')); gpuexp_driver"

static const char *find_program(const char *name)
{
    g_autofree char *found = g_find_program_in_path(name);
    return text_keep(found);
}

static const char *interpreter_name(const Spec *spec, const OwnVariant *variant)
{
    if (variant->driver->len > 0)
        return variant->driver->pdata[0];
    if (variant->language == LANGUAGE_JULIA)
        return spec->julia ? spec->julia : "julia";
    return spec->matlab ? spec->matlab : find_program("matlab") ? "matlab" : "octave";
}

const char *driven_missing(const Driven *driven, const OwnVariant *variant)
{
    const char *name = interpreter_name(driven->spec, variant);
    if (find_program(name))
        return NULL;
    if (variant->driver->len > 0)
        return text_format("its driver's program, %s, was not found", name);
    bool is_julia = variant->language == LANGUAGE_JULIA;
    return text_format("%s was not found; install %s, or give its path as %s in the spec", name,
                       is_julia ? "Julia" : "MATLAB or GNU Octave", is_julia ? "julia" : "matlab");
}

static json_t *words_of(const Spec *spec, const OwnVariant *variant)
{
    const char *name = interpreter_name(spec, variant);
    g_autofree char *script = program_file("drivers/driver.jl");
    json_t *words = json_array();
    for (guint i = 0; i < variant->driver->len; i++)
        json_array_append_new(words, json_string(variant->driver->pdata[i]));
    if (variant->driver->len > 0)
        return words;
    json_decref(words);
    if (variant->language == LANGUAGE_JULIA)
        return json_pack("[sss]", name, "--startup-file=no", text_keep(script));
    if (g_regex_match_simple("octave[^/]*$", name, 0, 0))
        return json_pack("[ssssss]", name, "--no-window-system", "--quiet", "--no-history",
                         "--eval", START_MATLAB);
    return json_pack("[sss]", name, "-batch", START_MATLAB);
}

// Once a new run has its copies, those are loaded, so an edit during the run changes nothing.
static const char *source_of(const Driven *driven, const OwnVariant *variant)
{
    const char *path = spec_absolute_path(driven->spec, variant->sources->pdata[0]);
    return driven->kept_at ? text_format("%s/%s", driven->kept_at, path + strlen(driven->root))
                           : path;
}

static const char *or_empty(const char *text)
{
    return text ? text : "";
}

json_t *driven_describe(const Driven *driven, const OwnVariant *variant)
{
    const Node *resident = driven->spec->declared.resident;
    g_autofree char *folder = g_path_get_dirname(source_of(driven, variant));
    json_t *load =
        json_pack("[sssssss]", "load", source_of(driven, variant),
                  variant->routines[ROUTINE_FUNCTION], device_names[variant->device],
                  or_empty(variant->upload), or_empty(variant->download), or_empty(variant->wait));
    for (size_t i = 0; resident && i < node_item_count(resident); i++)
        json_array_append_new(load, json_string(node_item(resident, i)->text));
    return json_pack("{so ss ss? so sO sb sf}", "words", words_of(driven->spec, variant), "folder",
                     folder, "scratch", driven->scratch, "load", load, "of_user", driven->of_user,
                     "on_gpu", variant->device == GX_GPU, "tolerance", variant->tolerance);
}

json_t *driven_inputs_request(const Driven *driven, const Point *point, uint64_t generation)
{
    const Spec *spec = driven->spec;
    uint64_t seed = seed_of_set(seed_of_point(spec->method.seed, point->size), 0, generation);
    const OwnVariant *inputs = spec->helpers[PURPOSE_INPUTS];
    json_t *request = json_pack("[sssss]", "inputs", inputs ? source_of(driven, inputs) : "",
                                inputs ? inputs->routines[ROUTINE_FUNCTION] : "",
                                driver_seed_field(seed), text_format("%" PRIu64, point->size));
    for (size_t i = 0; point->params[i]; i++)
        json_array_append_new(
            request, json_string(text_format("%s=%s", spec->param_names[i], point->params[i])));
    return request;
}
