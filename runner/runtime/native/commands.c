#include "runtime/native/commands.h"

#include <stdlib.h>
#include <string.h>

#include "base/files.h"
#include "base/text.h"
#include "runtime/native/generate.h"
#include "runtime/native/toolchain.h"

#ifdef __x86_64__
#define FOR_THIS_CPU "-march=native"
#else
#define FOR_THIS_CPU "-mcpu=native"
#endif

static const char *const endings[] = {"c", "cpp", "cu", "f90"};

typedef struct {
    const Native *native;
    Build *build;
    const Gpu *gpu;
    GPtrArray *objects;
    bool uses[LANGUAGE_COUNT];
    GError **error;
} Recipe;

static void add_words(GPtrArray *command, const char *const *words)
{
    for (; *words; words++)
        g_ptr_array_add(command, (char *)*words);
}

#define ADD(command, ...) add_words(command, (const char *[]){__VA_ARGS__, NULL})

static const char *file_path(const Recipe *recipe, const char *ending)
{
    return text_format("%s/%s.%s", recipe->native->folder, recipe->build->name, ending);
}

static bool names_architecture(const GPtrArray *options)
{
    for (guint i = 0; i < options->len; i++)
        if (g_regex_match_simple("^--?(arch|gencode|gpu-architecture|generate-code)\\b",
                                 options->pdata[i], 0, 0))
            return true;
    return false;
}

// The user's flags come last, so that they win.
static GPtrArray *begin_command(const Recipe *recipe, Language language, bool takes_flags)
{
    const OwnVariant *variant = recipe->build->variant;
    GPtrArray *command = toolchain_command(language);
    if (language != LANGUAGE_CUDA) {
        ADD(command, "-O3", FOR_THIS_CPU, "-g", "-fopenmp", "-fPIC", "-fvisibility=hidden");
    } else {
        ADD(command, "-O3", "-lineinfo", "--extended-lambda", "-cudart=shared",
            "-Xcompiler=-fopenmp,-fPIC,-fvisibility=hidden,-iquote.");
        if (variant->device == GX_CPU)
            ADD(command, "-Xcompiler=" FOR_THIS_CPU);
        g_auto(GStrv) digits =
            g_strsplit(recipe->gpu->capability ? recipe->gpu->capability : "", ".", 2);
        if (digits[0] && !names_architecture(variant->options))
            ADD(command, text_format("-arch=sm_%s%s", digits[0], digits[1]));
    }
    if (language == LANGUAGE_C || language == LANGUAGE_CXX)
        ADD(command, "-iquote.");
    if (takes_flags)
        g_ptr_array_extend(command, variant->options, NULL, NULL);
    return command;
}

// nvcc runs its own steps through a shell, so it is given nothing that a shell would act on.
static bool end_command(Recipe *recipe, Language language, GPtrArray *command)
{
    Problems problems = {0};
    for (guint i = 1; language == LANGUAGE_CUDA && i < command->len; i++)
        if (strpbrk(command->pdata[i], "$`\"'\\;&|<>()*?!~#{}[]\n") && problems.count == 0)
            problem_at(&problems, recipe->build->variant->node->origin,
                       "nvcc would hand \"%s\" to a shell; use plain words and paths, and defines "
                       "for macros",
                       (const char *)command->pdata[i]);
    g_ptr_array_add(command, NULL);
    g_ptr_array_add(recipe->build->commands, g_strdupv((char **)command->pdata));
    g_ptr_array_unref(command);
    return problems_none(&problems, recipe->error);
}

static void add_fortran_options(const Recipe *recipe, GPtrArray *command)
{
    g_auto(GStrv) lines = g_strsplit(recipe->build->defines, "\n", -1);
    ADD(command, "-cpp", "-J", file_path(recipe, "modules"));
    for (char **line = lines; *line && **line; line++) {
        g_auto(GStrv) words = g_strsplit(*line, " ", 3);
        ADD(command, text_format("-D%s=%s", words[1], words[2]));
    }
}

static bool compile_file(Recipe *recipe, Language language, const char *path, const char *part,
                         bool takes_flags)
{
    GPtrArray *command = begin_command(recipe, language, takes_flags);
    const char *object = file_path(recipe, text_format("%s.o", part));
    if (language == LANGUAGE_FORTRAN)
        add_fortran_options(recipe, command);
    ADD(command, "-MMD", "-MF", file_path(recipe, text_format("%s.d", part)), "-c", path, "-o",
        object);
    g_ptr_array_add(recipe->objects, (char *)object);
    recipe->uses[language] = true;
    return end_command(recipe, language, command);
}

static bool compile_text(Recipe *recipe, Language language, const char *text, const char *part,
                         bool takes_flags)
{
    const char *name = text_format("%s.%s.%s", recipe->build->name, part, endings[language]);
    return file_replace(recipe->native->folder, name, text, recipe->error) &&
           compile_file(recipe, language, text_format("%s/%s", recipe->native->folder, name), part,
                        takes_flags);
}

// A leading - would be taken for an option.
static const char *as_argument(const char *path)
{
    return *path == '-' ? text_format("./%s", path) : path;
}

// Last to first, so that a Fortran module is built before the source that uses it.
static bool compile_sources(Recipe *recipe)
{
    const OwnVariant *variant = recipe->build->variant;
    for (guint i = variant->sources->len; i-- > 0;) {
        const char *source = variant->sources->pdata[i];
        const char *part = text_format("source%u", i + 1);
        Language language = (Language)language_of(source);
        const char *text = text_format("%s#include \"%s\"\n", recipe->build->defines, source);
        if (language == LANGUAGE_FORTRAN
                ? !compile_file(recipe, language, as_argument(source), part, true)
                : i > 0 && !compile_text(recipe, language, text, part, true))
            return false;
    }
    return true;
}

const char *commands_prototypes_path(const Native *native, const Build *build)
{
    return text_format("%s/%s.prototypes.h", native->folder, build->name);
}

static void query_fortran(Recipe *recipe, const char *source, const char *option)
{
    GPtrArray *command = begin_command(recipe, LANGUAGE_FORTRAN, true);
    add_fortran_options(recipe, command);
    ADD(command, "-w", "-fsyntax-only", as_argument(source), option);
    end_command(recipe, LANGUAGE_FORTRAN, command);
}

// gfortran writes the C prototypes of bind(C) routines, which are then checked as C's are.
static bool compile_entry(Recipe *recipe)
{
    const OwnVariant *variant = recipe->build->variant;
    const char *included = variant->library ? NULL : variant->sources->pdata[0];
    Language language = variant->language;
    if (included && language == LANGUAGE_FORTRAN) {
        query_fortran(recipe, included, DUMP_OPTION);
        query_fortran(recipe, included, PROTOTYPES_OPTION);
        included = text_format("%s.prototypes.h", recipe->build->name);
        language = LANGUAGE_C;
    }
    g_autofree char *entry = generate_entry(recipe->build, included);
    return compile_text(recipe, language, entry, "entry", language == variant->language);
}

bool commands_is_shared_object(const char *word)
{
    return g_regex_match_simple("^[^-].*\\.so[.0-9]*$", word, 0, 0);
}

static bool is_path(const char *lib)
{
    return *lib != '-' &&
           (strchr(lib, '/') || g_regex_match_simple("\\.(a|o|so[.0-9]*)$", lib, 0, 0));
}

const char *commands_absolute_option(const Spec *spec, const char *previous, const char *word)
{
    if (previous && g_regex_match_simple("^-(I|L|isystem|iquote|include)$", previous, 0, 0))
        return spec_absolute_path(spec, word);
    if ((g_str_has_prefix(word, "-I") || g_str_has_prefix(word, "-L")) && word[2])
        return text_format("%.2s%s", word, spec_absolute_path(spec, word + 2));
    const char *path = spec_absolute_path(spec, word);
    return is_path(word) && g_file_test(path, G_FILE_TEST_EXISTS) ? path : word; // not N=1/2
}

// Linking with these would make the whole worker flush denormals, for the other variants too.
static void drop_fast_math(GPtrArray *command)
{
    static const char *const options[] = {"-ffast-math", "-Ofast", "-funsafe-math-optimizations",
                                          NULL};
    for (guint i = command->len; i-- > 0;)
        if (g_strv_contains(options, command->pdata[i]))
            g_ptr_array_remove_index(command, i);
}

static const char *add_folder_of(const char *list, const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path);
    return text_add_word(list, ":", folder);
}

// Where the module is to look for its libraries.
static const char *run_path(const Native *native, const Build *build)
{
    const OwnVariant *variant = build->variant;
    const char *list = variant->library ? add_folder_of(NULL, variant->library) : NULL;
    const GPtrArray *lists[] = {variant->options, variant->libs};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        for (guint j = 0; j < lists[i]->len; j++) {
            const char *previous = j > 0 ? lists[i]->pdata[j - 1] : NULL;
            const char *word = commands_absolute_option(native->spec, previous, lists[i]->pdata[j]);
            if (g_strcmp0(previous, "-L") == 0 || (g_str_has_prefix(word, "-L") && word[2]))
                list = text_add_word(list, ":", word + (*word == '-' ? 2 : 0));
            else if (*word == '/' && strstr(word, ".so"))
                list = add_folder_of(list, word);
        }
    g_autoptr(GPtrArray) nvcc = toolchain_command(LANGUAGE_CUDA);
    g_autofree char *program =
        nvcc && variant->device == GX_GPU ? realpath(nvcc->pdata[0], NULL) : NULL;
    g_autofree char *bin = program ? g_path_get_dirname(program) : NULL;
    if (bin)
        list = text_add_word(list, ":", text_format("%s/../lib64:%s/../lib", bin, bin));
    return text_add_word(list, ":", g_getenv("LD_RUN_PATH"));
}

// LD_RUN_PATH would be ignored beside another -rpath, which conda's compilers always add. A file of
// options keeps the folders' names from nvcc's shell.
static bool add_run_path(Recipe *recipe, GPtrArray *command)
{
    const char *folders = run_path(recipe->native, recipe->build);
    if (!folders)
        return true;
    g_autoptr(GString) option = g_string_new("-rpath=");
    for (const char *letter = folders; *letter; letter++) {
        if (g_ascii_isspace(*letter) || strchr("\\'\"", *letter))
            g_string_append_c(option, '\\');
        g_string_append_c(option, *letter);
    }
    ADD(command, "-Xlinker", text_format("@%s", file_path(recipe, "rpath")));
    return file_replace(recipe->native->folder, text_format("%s.rpath", recipe->build->name),
                        option->str, recipe->error);
}

static bool link_module(Recipe *recipe)
{
    const OwnVariant *variant = recipe->build->variant;
    Language linker = recipe->uses[LANGUAGE_CUDA]      ? LANGUAGE_CUDA
                      : recipe->uses[LANGUAGE_CXX]     ? LANGUAGE_CXX
                      : recipe->uses[LANGUAGE_FORTRAN] ? LANGUAGE_FORTRAN
                                                       : LANGUAGE_C;
    GPtrArray *command = begin_command(recipe, linker, true);
    if (linker != LANGUAGE_CUDA)
        drop_fast_math(command);
    ADD(command, "-shared", "-o", file_path(recipe, "so"), "-Xlinker", "--no-undefined", "-Xlinker",
        "-Bsymbolic");
    g_ptr_array_extend(command, recipe->objects, NULL, NULL);
    if (variant->library)
        ADD(command, variant->library, "-ldl");
    for (guint i = 0; i < variant->libs->len; i++) {
        const char *lib = variant->libs->pdata[i];
        const char *previous = i > 0 ? variant->libs->pdata[i - 1] : NULL;
        bool is_name = *lib != '-' && !is_path(lib) &&
                       !(previous && strlen(previous) == 2 && *previous == '-');
        ADD(command, is_name        ? text_format("-l%s", lib)
                     : is_path(lib) ? spec_absolute_path(recipe->native->spec, lib)
                                    : lib);
    }
    if (recipe->uses[LANGUAGE_FORTRAN] && linker != LANGUAGE_FORTRAN)
        ADD(command, "-lgfortran");
    ADD(command, "-lm");
    if (add_run_path(recipe, command))
        return end_command(recipe, linker, command);
    g_ptr_array_unref(command);
    return false;
}

bool commands_prepare(const Native *native, Build *build, const Gpu *gpu, GError **error)
{
    g_autoptr(GPtrArray) objects = g_ptr_array_new();
    g_autofree char *module = generate_module(build);
    Recipe recipe = {native, build, gpu, objects, .error = error};
    g_mkdir_with_parents(file_path(&recipe, "modules"), 0777);
    return compile_sources(&recipe) && compile_entry(&recipe) &&
           compile_text(&recipe, LANGUAGE_C, module, "module", false) && link_module(&recipe);
}
