#include "spec/read_variant.h"

#include <float.h>
#include <string.h>

#include "base/files.h"
#include "base/text.h"
#include "spec/axis.h"
#include "spec/forms.h"
#include "spec/read_declared.h"
#include "spec/read_formula.h"
#include "spec/values.h"

bool own_variant_is(const Node *item)
{
    return node_get(item, "source") || node_get(item, "library") || node_get(item, "function") ||
           node_get(item, "kernel");
}

static bool check_file(const Spec *spec, const Node *node, const char *what, Problems *problems)
{
    if (!key_text(node, what, problems))
        return false;
    const char *path = spec_absolute_path(spec, node->text);
    g_autofree char *folder = g_path_get_dirname(spec->path);
    if (strpbrk(node->text, "\"\\") || text_one_line(node->text) != node->text)
        problem_at(problems, node->origin,
                   "a compiler cannot take this path; write it with /, and with no quotes");
    else if (!path_is_utf8(folder))
        problem_at(problems, node->origin, "the path to this %s is not UTF-8; rename its folder",
                   what);
    else if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        problem_at(problems, node->origin, "there is no %s at %s", what, path);
    else
        return true;
    return false;
}

static void read_sources(const Spec *spec, const Node *node, OwnVariant *variant,
                         Problems *problems)
{
    axis_has_items(node, "source", problems);
    for (size_t i = 0; i < node_item_count(node) && !problems_overflow(problems); i++) {
        const Node *item = node_item(node, i);
        int language = language_of(item->text);
        if (!check_file(spec, item, "source", problems))
            continue;
        if (language < 0)
            problem_at(problems, item->origin,
                       "a source ends in .c, .cpp, .cu or .f90, which says its language");
        else if (i == 0)
            variant->language = (Language)language;
        g_ptr_array_add(variant->sources, (char *)item->text);
    }
}

// It goes into generated code, so it may be only a name: with C++, one such as ns::blur<16, float>.
static const char *read_symbol(const Node *node, const OwnVariant *variant, Problems *problems)
{
    if (!node || !key_text(node, node->key, problems))
        return NULL;
    bool is_cxx = variant->language == LANGUAGE_CXX || variant->language == LANGUAGE_CUDA;
    if (!is_identifier(node->text) &&
        !(is_cxx && g_regex_match_simple("^[A-Za-z_:][A-Za-z0-9_:]*(<[A-Za-z0-9_:, *<>-]*>)?$",
                                         node->text, G_REGEX_DOLLAR_ENDONLY, 0)))
        problem_at(problems, node->origin, "%s must be only the name of a function, not \"%s\"",
                   node->key, node->text);
    return node->text;
}

static void read_code(Spec *spec, Node *item, OwnVariant *variant, Problems *problems)
{
    Node *library = node_get(item, "library");
    const Node *kernel = node_get(item, "kernel");
    if (!node_get(item, "source") == !library)
        problem_at(problems, item->origin, "a variant of your own needs either source or library");
    else if (!library)
        read_sources(spec, node_get(item, "source"), variant, problems);
    else if (check_file(spec, library, "library", problems))
        variant->library = library->text = spec_absolute_path(spec, library->text);
    variant->is_kernel = kernel != NULL;
    variant->function =
        read_symbol(kernel ? kernel : node_get(item, "function"), variant, problems);
    variant->setup = read_symbol(node_get(item, "setup"), variant, problems);
    variant->teardown = read_symbol(node_get(item, "teardown"), variant, problems);
    if (!node_get(item, "function") == !kernel)
        problem_at(problems, item->origin, "a variant of your own needs either function or kernel");
    else if (kernel && (variant->device != GX_GPU || library ||
                        (variant->sources->len > 0 && variant->language != LANGUAGE_CUDA)))
        problem_at(problems, kernel->origin,
                   "a kernel is a __global__ function in a .cu source, under gpu; otherwise write "
                   "function");
}

static void read_name(const Node *item, OwnVariant *variant, Problems *problems)
{
    const Node *name = node_get(item, "name");
    variant->name = name ? name->text : variant->function;
    if (variant->name &&
        (!g_regex_match_simple("^\\w[\\w.+ -]{0,59}$", variant->name, G_REGEX_DOLLAR_ENDONLY, 0) ||
         g_ascii_strcasecmp(variant->name, "best") == 0))
        problem_at(problems, (name ? name : item)->origin,
                   "give the variant a short name of letters, digits, - and ., other than best");
}

// One text is split as a shell would, but nothing in it is expanded.
static void read_words(const Node *node, GPtrArray *words, Problems *problems)
{
    for (size_t i = 0; node && i < node_item_count(node); i++) {
        const Node *item = node_item(node, i);
        g_auto(GStrv) split = NULL;
        if (!key_text(item, node->key, problems))
            continue;
        if (node->kind == NODE_LIST)
            g_ptr_array_add(words, (char *)item->text);
        else if (!g_shell_parse_argv(item->text, NULL, &split, NULL))
            problem_at(problems, item->origin, "the quotes in %s do not match", node->key);
        for (char **word = split; word && *word; word++)
            g_ptr_array_add(words, (char *)text_keep(*word));
    }
}

static const ParamInfo *param_named(const Spec *spec, const char *name)
{
    int index = name_index(spec->param_names, name);
    return index < 0 ? NULL : &g_array_index(spec->workload->params, ParamInfo, index);
}

// A list names parameters, and a mapping gives each macro an expression or a text with {PARAM}.
static void read_defines(Spec *spec, const Node *node, OwnVariant *variant, Problems *problems)
{
    size_t count = node && node->kind == NODE_MAP ? node_count(node)
                   : node                         ? node_item_count(node)
                                                  : 0;
    for (size_t i = 0; i < count && !problems_overflow(problems); i++) {
        const Node *item = node->kind == NODE_TEXT ? node : node_child(node, i);
        Define define = {node->kind == NODE_MAP ? item->key : item->text};
        if (!is_identifier(define.name))
            problem_at(problems, item->origin,
                       "defines maps a macro's name to its value, as in {TILE: tile}");
        else if (param_named(spec, item->text))
            define.text = text_format("{%s}", item->text);
        else if (strchr(item->text, '{') && template_check(spec, item, problems))
            define.text = item->text;
        else if (is_identifier(item->text))
            problem_at(problems, item->origin,
                       "\"%s\" is not under params; add it there, or give a fixed macro in flags, "
                       "as in -DREAL=float",
                       item->text);
        else if (!strchr(item->text, '{'))
            define.value = formula_read(spec, item, define.name, KNOWS_PARAMS, problems);
        g_array_append_val(variant->defines, define);
    }
}

static Passed passed_arg(const Arg *arg, Origin origin)
{
    return (Passed){arg->value.text ? PASS_SCALAR : PASS_BUFFER, arg->name, origin,
                    arg->buffer.type, arg->value};
}

static Passed passed_scalar(Spec *spec, const Node *value, const char *name, uint32_t type,
                            Problems *problems)
{
    return (Passed){PASS_SCALAR, name, value->origin, type,
                    formula_read(spec, value, name, KNOWS_CASE, problems)};
}

static Passed read_passed_name(Spec *spec, const Node *item, const OwnVariant *variant,
                               Problems *problems)
{
    static const char *const launch_names[] = {"stream", "block", "grid", NULL};
    const ParamInfo *param = param_named(spec, item->text);
    int launch = name_index(launch_names, item->text);
    for (guint i = 0; i < spec->declared.args->len; i++)
        if (declared_arg(&spec->declared, i)->name == item->text)
            return passed_arg(declared_arg(&spec->declared, i), item->origin);
    if (launch == 0 || (launch > 0 && variant->language == LANGUAGE_CUDA))
        return (Passed){(PassKind)(PASS_STREAM + launch), item->text, item->origin};
    if (node_is(item, "shared_bytes") && variant->shared_bytes.text)
        return (Passed){PASS_SCALAR, item->text, item->origin, GX_U64, variant->shared_bytes};
    if (g_regex_match_simple("^(threads|(block|grid)(_[xyz])?)$", item->text, G_REGEX_CASELESS, 0))
        return passed_scalar(spec, item, item->text, GX_I32, problems);
    if (node_is(item, "size") || (param && param->kind == GX_INT))
        return passed_scalar(spec, item, item->text, GX_I64, problems);
    if (param)
        problem_at(problems, item->origin, "give its type, as in {type: i32, value: %s}",
                   item->text);
    return (Passed){PASS_BUFFER, item->text, item->origin};
}

static Passed read_passed(Spec *spec, const Node *item, const OwnVariant *variant,
                          Problems *problems)
{
    const Node *name = node_get(item, "name");
    const Node *type = node_get(item, "type");
    const Node *value = node_get(item, "value");
    if (item->kind == NODE_TEXT)
        return read_passed_name(spec, item, variant, problems);
    if (!type || !value || node_count(item) > 2U + (name != NULL)) {
        problem_at(
            problems, item->origin,
            "each of a variant's args is a name, or a scalar such as {type: i32, value: size}");
        return (Passed){0};
    }
    int type_index = key_choice(type, "type", type_names, problems);
    const char *label = name ? name->text : value->text;
    return passed_scalar(spec, value, is_identifier(label) ? label : "value",
                         (uint32_t)MAX(type_index, 0), problems);
}

static void read_args(Spec *spec, const Node *item, OwnVariant *variant, Problems *problems)
{
    const Node *args = node_get(item, "args");
    for (guint i = 0; !args && i < spec->declared.args->len; i++) {
        Passed passed = passed_arg(declared_arg(&spec->declared, i), item->origin);
        g_array_append_val(variant->passed, passed);
    }
    if (args && axis_has_items(args, "args", problems) && node_item_count(args) > MAX_ARGS)
        problem_at(problems, args->origin, "a function takes at most %d args", MAX_ARGS);
    for (size_t i = 0; args && i < MIN(node_item_count(args), MAX_ARGS); i++) {
        Passed passed = read_passed(spec, node_item(args, i), variant, problems);
        g_array_append_val(variant->passed, passed);
    }
}

// A variant is swept over the axes that it is given.
static uint32_t flags_of(const Node *item, const OwnVariant *variant, Problems *problems)
{
    const Node *threaded = node_get(item, "threaded");
    uint32_t flags = variant->is_kernel && variant->device == GX_GPU ? GX_BLOCK | GX_GRID : 0;
    flags |= threaded && key_boolean(threaded, problems) ? GX_THREADS : 0;
    for (guint i = 0; i < variant->passed->len; i++) {
        const Passed *passed = &g_array_index(variant->passed, Passed, i);
        if (passed->kind == PASS_BLOCK || formula_uses(&passed->value, NAME_BLOCK, 4))
            flags |= GX_BLOCK;
        if (passed->kind == PASS_GRID || formula_uses(&passed->value, NAME_GRID, 4))
            flags |= GX_BLOCK | GX_GRID;
        if (formula_uses(&passed->value, NAME_THREADS, 1))
            flags |= GX_THREADS | (threaded ? 0 : GX_OWN_THREADS);
        if (passed->kind == PASS_STREAM && variant->device == GX_CPU)
            problem_at(problems, passed->origin, "a CPU variant has no stream");
    }
    if (flags & (variant->device == GX_GPU ? GX_THREADS : GX_BLOCK))
        problem_at(problems, item->origin, "%s",
                   variant->device == GX_GPU ? "only a CPU variant has threads"
                                             : "only a GPU variant has a block and a grid");
    if ((node_get(item, "block") && !(flags & GX_BLOCK)) ||
        (node_get(item, "grid") && !(flags & GX_GRID)))
        problem_at(problems, item->origin,
                   "the function is not given its block or grid; add them to the variant's args");
    return flags;
}

OwnVariant *own_variant_read(Spec *spec, uint32_t device, Node *item, Problems *problems)
{
    static const NumberRule tolerance_rule = {.what = "tolerance", .min = DBL_MIN, .max = 1};
    OwnVariant *variant = g_new(OwnVariant, 1);
    *variant = (OwnVariant){.device = device,
                            .node = item,
                            .sources = g_ptr_array_new(),
                            .options = g_ptr_array_new(),
                            .libs = g_ptr_array_new(),
                            .defines = g_array_new(FALSE, TRUE, sizeof(Define)),
                            .passed = g_array_new(FALSE, TRUE, sizeof(Passed))};
    g_ptr_array_add(spec->own_variants, variant);
    members_check(item, variant_members, "variant key", problems);
    read_code(spec, item, variant, problems);
    read_name(item, variant, problems);
    read_words(node_get(item, "flags"), variant->options, problems);
    read_words(node_get(item, "libs"), variant->libs, problems);
    read_defines(spec, node_get(item, "defines"), variant, problems);
    const Node *shared = node_get(item, "shared_bytes");
    if (!shared && device == GX_GPU)
        shared = node_get(node_get(spec->root, "gpu"), "shared_bytes");
    variant->shared_bytes = formula_read(spec, shared, "shared_bytes", KNOWS_CASE, problems);
    if (node_get(item, "tolerance"))
        number_read(node_get(item, "tolerance"), &tolerance_rule, &variant->tolerance, problems);
    // A bare kernel runs nothing on the host, so it has no way to change another variant's time.
    variant->is_isolated =
        node_get(item, "isolate")
            ? key_boolean(node_get(item, "isolate"), problems)
            : !variant->is_kernel || variant->setup || variant->teardown || variant->libs->len > 0;
    read_args(spec, item, variant, problems);
    variant->flags = flags_of(item, variant, problems);
    return variant;
}
