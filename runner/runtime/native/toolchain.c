#include "runtime/native/toolchain.h"

#include <string.h>

#include "base/text.h"
#include "base/tool.h"
#include "runtime/native/nvcc.h"

static const struct {
    const char *variable, *program;
} usual[COMPILED_LANGUAGE_COUNT] = {
    [LANGUAGE_C] = {"CC", "cc"},
    [LANGUAGE_CXX] = {"CXX", "c++"},
    [LANGUAGE_CUDA] = {"CUDACXX", "nvcc"},
    [LANGUAGE_FORTRAN] = {"FC", "gfortran"},
};

struct Toolchain {
    Compiler *usual[COMPILED_LANGUAGE_COUNT], *fortran_reader;
    GHashTable *own; // of Compiler, by OwnVariant
    const char *versions[COMPILED_LANGUAGE_COUNT];
    bool may_choose_nvcc; // CUDACXX names none
    const Gpu *gpu;
};

static Compiler *compiler_new(const char *const *words, const char *elsewhere, const char *missing)
{
    Compiler *compiler = g_new0(Compiler, 1);
    g_autofree char *program = words ? g_find_program_in_path(words[0]) : NULL;
    if (!program && elsewhere)
        program = g_find_program_in_path(elsewhere);
    compiler->words = g_ptr_array_new();
    compiler->missing = program ? NULL : missing;
    for (const char *const *word = words; program && word && *word; word++)
        g_ptr_array_add(compiler->words, (char *)text_keep(word == words ? program : *word));
    return compiler;
}

static void compiler_free(Compiler *compiler)
{
    g_ptr_array_unref(compiler->words);
    g_free(compiler);
}

Toolchain *toolchain_new(void)
{
    Toolchain *toolchain = g_new0(Toolchain, 1);
    for (int language = 0; language < COMPILED_LANGUAGE_COUNT; language++) {
        const char *chosen = g_getenv(usual[language].variable);
        const char *command = chosen && *chosen ? chosen : usual[language].program;
        g_auto(GStrv) words = NULL;
        g_shell_parse_argv(command, NULL, &words, NULL);
        bool is_free = language == LANGUAGE_CUDA && command != chosen;
        toolchain->may_choose_nvcc |= is_free;
        toolchain->usual[language] =
            compiler_new((const char *const *)words, is_free ? nvcc_find(NULL) : NULL,
                         text_format("there is no %s; install it, or name a compiler in %s",
                                     command, usual[language].variable));
    }
    toolchain->fortran_reader =
        compiler_new((const char *[]){"gfortran", NULL}, NULL,
                     "gfortran is needed to read a Fortran signature, whichever compiler builds "
                     "it; install it, or give a library");
    toolchain->own = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)compiler_free);
    return toolchain;
}

void toolchain_free(Toolchain *toolchain)
{
    for (int language = 0; language < COMPILED_LANGUAGE_COUNT; language++)
        compiler_free(toolchain->usual[language]);
    compiler_free(toolchain->fortran_reader);
    g_hash_table_unref(toolchain->own);
    g_free(toolchain);
}

void toolchain_suit_gpu(Toolchain *toolchain, const Gpu *gpu)
{
    toolchain->gpu = gpu;
}

const Compiler *toolchain_find(Toolchain *toolchain, const OwnVariant *variant, Language language)
{
    if (!variant || variant->compiler->len == 0 || variant->language != language)
        return toolchain->usual[language];
    if (!g_hash_table_contains(toolchain->own, variant)) {
        g_autoptr(GPtrArray) words = g_ptr_array_new();
        g_ptr_array_extend(words, variant->compiler, NULL, NULL);
        g_ptr_array_add(words, NULL);
        g_hash_table_insert(
            toolchain->own, (OwnVariant *)variant,
            compiler_new((const char *const *)words->pdata, NULL,
                         text_format("there is no %s; install it, or change the variant's compiler",
                                     (const char *)words->pdata[0])));
    }
    return g_hash_table_lookup(toolchain->own, variant);
}

static const char *ask(const Compiler *compiler, const char *option)
{
    g_autoptr(GPtrArray) command = g_ptr_array_copy(compiler->words, NULL, NULL);
    g_autoptr(GString) output = g_string_new("");
    g_ptr_array_add(command, (char *)option);
    g_ptr_array_add(command, NULL);
    tool_run(NULL, (char **)command->pdata, output, NULL);
    return text_keep(g_strstrip(output->str));
}

// Its version is the first line with a version number in it.
static void identify(Compiler *compiler)
{
    const char *said = ask(compiler, "--version");
    g_auto(GStrv) lines = g_strsplit(said, "\n", -1);
    char **line = lines;
    while (*line && !g_regex_match_simple("\\d\\.\\d", *line, 0, 0))
        line++;
    compiler->version = *line ? text_one_line(*line) : compiler->words->pdata[0];
    compiler->family = strstr(said, "Free Software Foundation") ? FAMILY_GNU
                       : strstr(said, "NVIDIA Compilers")       ? FAMILY_NVIDIA_HPC
                       : strstr(said, "clang")                  ? FAMILY_CLANG
                                                                : FAMILY_OTHER;
    compiler->offloads =
        compiler->family == FAMILY_GNU &&
        g_path_is_absolute(ask(compiler, "-print-prog-name=accel/nvptx-none/mkoffload"));
}

const Compiler *toolchain_identify(Toolchain *toolchain, const OwnVariant *variant,
                                   Language language)
{
    Compiler *compiler = (Compiler *)toolchain_find(toolchain, variant, language);
    if (!compiler->version && !compiler->missing) {
        if (compiler == toolchain->usual[LANGUAGE_CUDA] && toolchain->may_choose_nvcc)
            compiler->words->pdata[0] = (char *)nvcc_find(toolchain->gpu);
        identify(compiler);
        toolchain->versions[language] =
            text_add_word(toolchain->versions[language], "; ", compiler->version);
    }
    return compiler;
}

const Compiler *toolchain_fortran_reader(Toolchain *toolchain)
{
    return toolchain->fortran_reader;
}

const char *toolchain_versions(const Toolchain *toolchain, Language language)
{
    return toolchain->versions[language];
}
