#include "runtime/native/builds.h"

#include <math.h>

#include "base/text.h"
#include "base/units.h"

enum { MAX_BUILDS = 1000 };

void build_free(Build *build)
{
    g_array_unref(build->parameters);
    g_ptr_array_unref(build->commands);
    g_free(build);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Build, build_free)

const char *parameter_c_type(const Parameter *parameter)
{
    static const char *const c_types[] = {"int8_t",   "uint8_t", "int16_t",  "uint16_t", "int32_t",
                                          "uint32_t", "int64_t", "uint64_t", "float",    "double"};
    if (parameter->kind == PASS_BUFFER)
        return text_format("%s%s *", parameter->is_const ? "const " : "", c_types[parameter->type]);
    if (parameter->kind == PASS_SCALAR)
        return c_types[parameter->type];
    return parameter->kind == PASS_STREAM ? "cudaStream_t" : "dim3";
}

const char *build_signature(const Build *build, const char *function)
{
    g_autoptr(GString) text = g_string_new("");
    g_string_printf(text, "void %s(", function);
    for (guint i = 0; i < build->parameters->len; i++) {
        const Parameter *parameter = &g_array_index(build->parameters, Parameter, i);
        g_string_append_printf(text, "%s%s%s%s", i ? ", " : "", parameter_c_type(parameter),
                               parameter->kind == PASS_BUFFER ? "" : " ", parameter->name);
    }
    return text_format("%s)", text->str);
}

static Parameter buffer_parameter(const GArray *buffers, guint index)
{
    const gx_buffer *buffer = &g_array_index(buffers, BoundBuffer, index).declared;
    return (Parameter){PASS_BUFFER, is_identifier(buffer->name) ? buffer->name : "buffer",
                       buffer->type, index, buffer->role == GX_IN};
}

static bool add_passed(Build *build, const Passed *passed, const GArray *buffers,
                       Problems *problems)
{
    Parameter parameter = {passed->kind, passed->name, passed->type};
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    guint index = 0;
    for (guint i = 0; i < buffers->len; i++)
        g_ptr_array_add(names, (char *)g_array_index(buffers, BoundBuffer, i).declared.name);
    if (passed->kind == PASS_BUFFER && !g_ptr_array_find(names, passed->name, &index)) {
        g_ptr_array_add(names, NULL);
        problem_at(problems, passed->origin, "the workload has no argument \"%s\"; %s",
                   passed->name, name_advice((const char *const *)names->pdata, passed->name));
        return false;
    }
    if (passed->kind == PASS_BUFFER)
        parameter = buffer_parameter(buffers, index);
    g_array_append_val(build->parameters, parameter);
    return true;
}

static bool add_parameters(Build *build, const GArray *buffers, Problems *problems)
{
    const GArray *passed = build->variant->passed;
    if (passed->len == 0)
        g_array_append_val(build->parameters, ((Parameter){PASS_SCALAR, "size", GX_I64}));
    for (guint i = 0; passed->len == 0 && i < buffers->len; i++) {
        Parameter parameter = buffer_parameter(buffers, i);
        g_array_append_val(build->parameters, parameter);
    }
    for (guint i = 0; i < passed->len; i++)
        if (!add_passed(build, &g_array_index(passed, Passed, i), buffers, problems))
            return false;
    return true;
}

static const char *define_lines(const Native *native, const OwnVariant *variant, const Point *point,
                                const double *values, Problems *problems)
{
    g_autoptr(GString) lines = g_string_new("");
    for (guint i = 0; i < variant->defines->len; i++) {
        const Define *define = &g_array_index(variant->defines, Define, i);
        double number = formula_number(&define->value, values);
        const char *value =
            define->value.expr ? text_keep(label_exact(number).text) : define->value.text;
        if (define->text)
            value = template_expand(define->text, native->spec->param_names, point->params);
        else if (!isfinite(number))
            problem_at(problems, define->value.origin, "%s is %s, which is no number", define->name,
                       value);
        g_string_append_printf(lines, "#define %s %s\n", define->name, text_one_line(value));
    }
    return text_keep(lines->str);
}

Build *builds_provide(Native *native, const OwnVariant *variant, const Point *point,
                      const double *values, const GArray *buffers, Problems *problems)
{
    g_autoptr(Build) build = g_new(Build, 1);
    *build = (Build){variant, NULL, define_lines(native, variant, point, values, problems),
                     g_array_new(FALSE, FALSE, sizeof(Parameter)),
                     g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev)};
    if (!buffers || !add_parameters(build, buffers, problems))
        return NULL;
    const char *key = text_format("%u %s\n%s\n%s", variant->device, variant->name,
                                  build_signature(build, ""), build->defines);
    if (g_hash_table_contains(native->builds_by_key, key) || native->folder)
        return g_hash_table_lookup(native->builds_by_key, key);
    if (native->builds->len == MAX_BUILDS) {
        problem_at(problems, variant->node->origin, "its defines need more than %d builds",
                   MAX_BUILDS);
        return NULL;
    }
    g_autofree char *plain = g_strdup(variant->name);
    g_strcanon(plain, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-", '_');
    // By what it is, and not by its place: a resumed run may plan other builds beside it.
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, key, -1);
    build->name = text_format("%s-%s-%.12s", device_names[variant->device], plain, hash);
    g_hash_table_insert(native->builds_by_key, (char *)key, build);
    g_ptr_array_add(native->builds, build);
    return g_steal_pointer(&build);
}

const char *build_module_path(const Native *native, const Build *build)
{
    return text_format("%s/%s.so", native->folder, build->name);
}
