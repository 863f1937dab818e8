// gpuexp new
#include <stdio.h>
#include <string.h>

#include "base/files.h"
#include "base/text.h"
#include "cli/cli.h"
#include "templates.h"

static const char *const endings[] = {"yaml", "c", "cu"};
static const char *const contents[] = {template_new_yaml, template_new_c, template_new_cu};

static bool write_files(const char *folder, const char *name, GError **error)
{
    g_autofree char *symbol = g_strdup_printf("%s%s", g_ascii_isdigit(*name) ? "_" : "", name);
    g_strcanon(symbol, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_');
    for (size_t i = 0; i < G_N_ELEMENTS(endings); i++) {
        g_autofree char *path = g_strdup_printf("%s/%s.%s", folder, name, endings[i]);
        if (g_file_test(path, G_FILE_TEST_EXISTS) || g_file_test(path, G_FILE_TEST_IS_SYMLINK))
            return FAIL(error, EXIT_BAD_INPUT, "%s exists, and new never overwrites", path);
    }
    if (!folder_make(folder, error))
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(endings); i++) {
        g_auto(GStrv) pieces = g_regex_split_simple("(NAME|SYMBOL)", contents[i], 0, 0);
        g_autoptr(GString) text = g_string_new("");
        for (size_t j = 0; pieces[j]; j++)
            g_string_append(text, j % 2 == 0 ? pieces[j] : *pieces[j] == 'N' ? name : symbol);
        if (!file_replace(folder, text_format("%s.%s", name, endings[i]), text->str, error))
            return false;
    }
    return true;
}

bool command_new(char **arguments, GError **error)
{
    Syntax syntax = {.usage = "NAME",
                     .summary =
                         "Write NAME.yaml, NAME.c and NAME.cu: a working experiment to edit.",
                     .needs = "the experiment"};
    g_auto(GStrv) names = parse_arguments(arguments, &syntax, error);
    if (!names)
        return false;
    if (g_str_has_suffix(names[0], ".yaml"))
        *strrchr(names[0], '.') = '\0';
    g_autofree char *folder = g_path_get_dirname(names[0]);
    g_autofree char *name = g_path_get_basename(names[0]);
    if (names[1] ||
        !g_regex_match_simple("^\\w[\\w.+-]{0,59}$", text_keep(name), G_REGEX_DOLLAR_ENDONLY, 0))
        return FAIL(error, EXIT_BAD_INPUT,
                    "new takes one name of letters, digits, - and _, as in gpuexp new blur");
    if (!write_files(folder, name, error))
        return false;
    const char *stem =
        text_one_line(strcmp(folder, ".") == 0 ? name : text_format("%s/%s", folder, name));
    printf("Wrote %s.yaml, %s.c and %s.cu. Run it with: gpuexp %s.yaml\n", stem, stem, stem,
           text_for_shell(stem));
    return true;
}
