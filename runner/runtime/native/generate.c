#include "runtime/native/generate.h"

#include <string.h>

#include "base/text.h"
#include "base/units.h"
#include "runtime/native/builds.h"

static const Parameter *parameter_at(const Build *build, size_t index)
{
    return &g_array_index(build->parameters, Parameter, index);
}

static const char *c_string(const char *text)
{
    g_autofree char *escaped = g_strescape(text, NULL);
    return text_format("\"%s\"", escaped);
}

// The compiler then blames the spec's line, and not a generated one.
static void blame(GString *out, const Build *build, const char *key)
{
    Origin origin = node_get(build->variant->node, key)->origin;
    g_autofree char *path = g_path_get_basename(origin.source);
    g_string_append_printf(out, "#line %zu %s\n", MAX(origin.line, 1), c_string(path));
}

// Each spelling that C has for the type, and that is passed the same way.
static void add_c_spellings(GString *out, const Parameter *parameter, bool ignores_sign)
{
    static const char *const spellings[][3] = {{"signed char", "char"},
                                               {"unsigned char"},
                                               {"short"},
                                               {"unsigned short"},
                                               {"int"},
                                               {"unsigned"},
                                               {"long", "long long"},
                                               {"unsigned long", "unsigned long long"},
                                               {"float"},
                                               {"double"}};
    uint32_t type = parameter->type;
    const char *const *names = spellings[ignores_sign && !type_is_float(type) ? type & ~1U : type];
    for (size_t i = 0; parameter->kind != PASS_STREAM && names[i]; i++) {
        g_string_append_printf(out, "%s %sgx_%zu; ", names[i],
                               parameter->kind == PASS_BUFFER ? "*" : "", i);
        if (parameter->is_const)
            g_string_append_printf(out, "const %s *gx_const_%zu; ", names[i], i);
    }
    if (parameter->kind == PASS_STREAM)
        g_string_append(out, "void *gx_0; struct CUstream_st *gx_1; ");
}

// A transparent union, as a parameter, is compatible with any of its members.
static void add_c_function_type(GString *out, const Build *build)
{
    g_autoptr(GString) list = g_string_new("");
    g_string_append(out, "struct CUstream_st;\n");
    for (guint i = 0; i < build->parameters->len; i++) {
        const Parameter *parameter = parameter_at(build, i);
        g_string_append(list, i ? ", " : "");
        if (parameter->kind == PASS_SCALAR && type_is_float(parameter->type)) {
            g_string_append(list, parameter_c_type(parameter));
            continue;
        }
        g_string_append(out, "typedef union { ");
        add_c_spellings(out, parameter, build->variant->language == LANGUAGE_FORTRAN);
        g_string_append_printf(out, "} __attribute__((transparent_union)) gx_parameter_%u;\n", i);
        g_string_append_printf(list, "gx_parameter_%u", i);
    }
    g_string_append_printf(out, "typedef void gx_wanted(%s);\n", list->str);
}

static void add_c_check(GString *out, const char *function, bool may_take_none, const char *message)
{
    g_string_append_printf(
        out, "_Static_assert(__builtin_types_compatible_p(__typeof__(%s), gx_wanted)", function);
    // A declaration such as void f() is compatible with both, and checks nothing.
    g_string_append_printf(out, " %s__builtin_types_compatible_p(__typeof__(%s), void(void))",
                           may_take_none ? "|| " : "&& !", function);
    g_string_append_printf(out, ", %s); ", c_string(message));
}

// As templates/signature.hpp numbers them.
static unsigned cxx_kind(const Parameter *parameter)
{
    enum { STREAM = 21, DIM3 = 22, POINTER = 100, TO_CONST = 200 };
    if (parameter->kind == PASS_BUFFER)
        return (parameter->is_const ? TO_CONST : POINTER) + parameter->type + 1;
    if (parameter->kind == PASS_SCALAR)
        return parameter->type + 1;
    return parameter->kind == PASS_STREAM ? STREAM : DIM3;
}

static void add_cxx_check(GString *out, const Build *build, const char *function,
                          bool may_take_none, const char *message)
{
    const char *found = text_format("decltype(gx_inspect(&%s))", function);
    guint count = build->parameters->len;
    g_string_append_printf(
        out,
        "static_assert(%s::gx_is_void && (%s::gx_count == %u || (%d && %s::gx_count == 0)), %s); ",
        found, found, count, may_take_none, found, c_string(message));
    for (guint i = 0; i < count; i++)
        g_string_append_printf(
            out, "static_assert(%s::gx_count != %u || %s::gx_takes(%u, %u), %s); ", found, count,
            found, i, cxx_kind(parameter_at(build, i)),
            c_string(text_format("parameter %u of %s does not match args: %s must be %s", i + 1,
                                 function, parameter_at(build, i)->name,
                                 parameter_c_type(parameter_at(build, i)))));
}

// Linking finds a name in the C library first, or in an earlier library with this one's soname.
static void add_lookup(GString *out, const char *library, const char *role, const char *function)
{
    g_string_append_printf(
        out,
        "__attribute__((constructor)) static void gx_find_%s(void) { void *library = dlopen(%s, "
        "RTLD_NOW); "
        "void *found = library ? dlsym(library, \"%s\") : 0; if (found) gx_%s = found; }\n",
        role, c_string(library), function, role);
}

static void add_export(GString *out, const Build *build, const char *role, const char *function)
{
    const OwnVariant *variant = build->variant;
    bool is_main = strcmp(role, "function") == 0;
    if (!function)
        return;
    const char *message = text_format(
        "%s does not match args: it must be %s%s%s", function, build_signature(build, function),
        is_main ? "" : ", or take nothing",
        variant->language == LANGUAGE_FORTRAN ? ", with bind(C), and value on each scalar" : "");
    const char *symbol = variant->library ? text_format("gx_linked_%s", role) : function;
    blame(out, build, is_main && variant->is_kernel ? "kernel" : role);
    if (variant->library) {
        g_string_append_printf(out, "void %s(void) __asm__(\"%s\"); ", symbol, function);
    } else if (variant->language == LANGUAGE_C || variant->language == LANGUAGE_FORTRAN) {
        add_c_check(out, function, !is_main, message);
    } else {
        add_cxx_check(out, build, function, !is_main, message);
    }
    g_string_append_printf(out, "void *gx_%s = %s(void *)&%s;\n", role,
                           variant->language == LANGUAGE_CUDA ? "" : "__extension__ ", symbol);
    if (variant->library)
        add_lookup(out, variant->library, role, function);
}

// Only a call shows whether a function is __global__, and the compiler says so plainly.
static void add_cuda_use(GString *out, const Build *build)
{
    const OwnVariant *variant = build->variant;
    blame(out, build, variant->is_kernel ? "kernel" : "function");
    g_string_append_printf(
        out,
        "template <class... gx_types> void gx_use(void (*)(gx_types...)) { if "
        "(!gx_function) %s%s(gx_types()...); } void gx_never() { gx_use(&%s); }\n",
        variant->function, variant->is_kernel ? "<<<1, 1>>>" : "", variant->function);
}

// A source that sets the macro itself would be measured alike under each value's name.
static void add_define_checks(GString *out, const Build *build)
{
    g_auto(GStrv) lines = g_strsplit(build->defines, "\n", -1);
    for (char **line = lines; *line && **line; line++) {
        g_auto(GStrv) words = g_strsplit(*line, " ", 3);
        if (!g_ascii_string_to_signed(words[2], 10, -INT32_MAX, INT32_MAX, NULL, NULL))
            continue;
        g_string_append_printf(out, "#if defined(%s) && (%s) != %s\n", words[1], words[1],
                               words[2]);
        blame(out, build, "defines");
        g_string_append_printf(
            out,
            "#error \"the source sets %s itself; put its #define inside #ifndef %s\"\n#endif\n",
            words[1], words[1]);
    }
}

char *generate_entry(const Build *build, const char *included)
{
    const OwnVariant *variant = build->variant;
    bool is_cxx = variant->language == LANGUAGE_CXX || variant->language == LANGUAGE_CUDA;
    GString *out = g_string_new(is_cxx ? "#include \"gx_signature.hpp\"\n" : "");
    if (variant->is_kernel)
        g_string_append(out, "#include \"gx_launch.cuh\"\n");
    if (variant->language != LANGUAGE_FORTRAN)
        g_string_append(out, build->defines);
    if (included)
        g_string_append_printf(out, "#include \"%s\"\n", included);
    else
        g_string_append(out, "#include <dlfcn.h>\n");
    if (included && variant->language != LANGUAGE_FORTRAN)
        add_define_checks(out, build);
    if (!is_cxx && !variant->library)
        add_c_function_type(out, build);
    add_export(out, build, "function", variant->function);
    add_export(out, build, "setup", variant->setup);
    add_export(out, build, "teardown", variant->teardown);
    if (variant->language == LANGUAGE_CUDA)
        add_cuda_use(out, build);
    return g_string_free(out, FALSE);
}

static const char *argument_of(const Parameter *parameter, guint index)
{
    if (parameter->kind == PASS_BUFFER)
        return text_format("call->buf[%u]", parameter->buffer);
    if (parameter->kind == PASS_SCALAR)
        return text_format("(%s)call->args[%u].%c", parameter_c_type(parameter), index,
                           type_is_float(parameter->type) ? 'f' : 'i');
    if (parameter->kind == PASS_STREAM)
        return "call->stream";
    return parameter->kind == PASS_BLOCK ? "extent(call->block)" : "extent(call->grid)";
}

static void add_argument_macros(GString *out, const Build *build)
{
    g_autoptr(GString) types = g_string_new("");
    g_autoptr(GString) values = g_string_new("");
    g_autoptr(GString) addresses = g_string_new("");
    for (guint i = 0; i < build->parameters->len; i++) {
        const Parameter *parameter = parameter_at(build, i);
        const char *type = parameter->kind == PASS_STREAM ? "void *" : parameter_c_type(parameter);
        const char *comma = i ? ", " : "";
        g_string_append_printf(types, "%s%s", comma, type);
        g_string_append_printf(values, "%s%s", comma, argument_of(parameter, i));
        g_string_append_printf(addresses, "%s(%s[]){%s}", comma, type, argument_of(parameter, i));
    }
    g_string_append_printf(out, "#define TYPES %s\n#define ARGUMENTS %s\n#define ADDRESSES %s\n",
                           types->str, values->str, addresses->str);
}

char *generate_module(const Build *build)
{
    const OwnVariant *variant = build->variant;
    GString *out = g_string_new("");
    g_string_printf(out,
                    "#define NAME %s\n#define DEVICE %s\n#define FLAGS %u\n#define TOLERANCE %s\n"
                    "#define IS_KERNEL %d\n#define HAS_SETUP %d\n#define HAS_TEARDOWN %d\n",
                    c_string(variant->name), variant->device == GX_GPU ? "GX_GPU" : "GX_CPU",
                    variant->flags, label_exact(variant->tolerance).text, variant->is_kernel,
                    variant->setup != NULL, variant->teardown != NULL);
    add_argument_macros(out, build);
    g_string_append(out, "#include \"gx_module.inc\"\n");
    return g_string_free(out, FALSE);
}
