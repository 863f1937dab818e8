// gpuexp new
#include <stdio.h>
#include <string.h>

#include "base/files.h"
#include "base/text.h"
#include "cli/cli.h"
#include "templates.h"

typedef struct {
    const char *ending, *content;
} Template;

static const Template compiled[] = {
    {"yaml", template_new_yaml}, {"c", template_new_c}, {"cu", template_new_cu}, {0}};
static const Template in_python[] = {
    {"yaml", template_new_python_yaml}, {"py", template_new_py}, {0}};

static bool write_files(const char *folder, const char *name, const Template *templates,
                        GError **error)
{
    g_autofree char *symbol = g_strdup_printf("%s%s", g_ascii_isdigit(*name) ? "_" : "", name);
    g_strcanon(symbol, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_');
    for (const Template *each = templates; each->ending; each++) {
        g_autofree char *path = g_strdup_printf("%s/%s.%s", folder, name, each->ending);
        if (g_file_test(path, G_FILE_TEST_EXISTS) || g_file_test(path, G_FILE_TEST_IS_SYMLINK))
            return FAIL(error, EXIT_BAD_INPUT, "%s exists, and new never overwrites", path);
    }
    if (!folder_make(folder, error))
        return false;
    for (const Template *each = templates; each->ending; each++) {
        g_auto(GStrv) pieces = g_regex_split_simple("(NAME|SYMBOL)", each->content, 0, 0);
        g_autoptr(GString) text = g_string_new("");
        for (size_t j = 0; pieces[j]; j++)
            g_string_append(text, j % 2 == 0 ? pieces[j] : *pieces[j] == 'N' ? name : symbol);
        if (!file_replace(folder, text_format("%s.%s", name, each->ending), text->str, error))
            return false;
    }
    return true;
}

bool command_new(char **arguments, GError **error)
{
    gboolean is_python = FALSE;
    const GOptionEntry entries[] = {{"python", 0, 0, G_OPTION_ARG_NONE, &is_python,
                                     "Write NAME.yaml and NAME.py, for NumPy against PyTorch",
                                     NULL},
                                    {0}};
    Syntax syntax = {.usage = "NAME",
                     .options = entries,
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
    if (!write_files(folder, name, is_python ? in_python : compiled, error))
        return false;
    const char *stem =
        text_one_line(strcmp(folder, ".") == 0 ? name : text_format("%s/%s", folder, name));
    printf("Wrote %s.yaml%s. Run it with: gpuexp %s.yaml\n", stem,
           is_python ? text_format(" and %s.py", stem)
                     : text_format(", %s.c and %s.cu", stem, stem),
           text_for_shell(stem));
    return true;
}
