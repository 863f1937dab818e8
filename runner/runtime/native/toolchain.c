#include "runtime/native/toolchain.h"

#include <string.h>

#include "base/text.h"

static const struct {
    const char *variable, *program, *elsewhere;
} compilers[LANGUAGE_COUNT] = {
    [LANGUAGE_C] = {"CC", "cc"},
    [LANGUAGE_CXX] = {"CXX", "c++"},
    [LANGUAGE_CUDA] = {"CUDACXX", "nvcc", "/usr/local/cuda/bin/nvcc"},
    [LANGUAGE_FORTRAN] = {"FC", "gfortran"},
};

GPtrArray *toolchain_command(Language language)
{
    const char *chosen = g_getenv(compilers[language].variable);
    g_auto(GStrv) words = NULL;
    if (!g_shell_parse_argv(chosen && *chosen ? chosen : compilers[language].program, NULL, &words,
                            NULL))
        return NULL;
    g_autofree char *program = g_find_program_in_path(words[0]);
    if (!program && !chosen && compilers[language].elsewhere)
        program = g_find_program_in_path(compilers[language].elsewhere);
    if (!program)
        return NULL;
    GPtrArray *command = g_ptr_array_new();
    for (char **word = words; *word; word++)
        g_ptr_array_add(command, (char *)text_keep(word == words ? program : *word));
    return command;
}

const char *toolchain_missing(Language language)
{
    g_autoptr(GPtrArray) command = toolchain_command(language);
    const char *chosen = g_getenv(compilers[language].variable);
    if (command)
        return NULL;
    return text_format("there is no %s; install it, or name a compiler in %s",
                       chosen && *chosen ? chosen : compilers[language].program,
                       compilers[language].variable);
}

// The first line with a version number in it.
const char *toolchain_version(Language language)
{
    g_autoptr(GPtrArray) command = toolchain_command(language);
    g_autofree char *output = NULL;
    g_ptr_array_add(command, "--version");
    g_ptr_array_add(command, NULL);
    g_spawn_sync(NULL, (char **)command->pdata, NULL, G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL,
                 &output, NULL, NULL, NULL);
    g_auto(GStrv) lines = g_strsplit(output ? output : "", "\n", -1);
    for (char **line = lines; *line; line++)
        if (g_regex_match_simple("\\d\\.\\d", text_keep(*line), 0, 0))
            return text_one_line(*line);
    return command->pdata[0];
}
