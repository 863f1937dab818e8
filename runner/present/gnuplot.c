#include "present/gnuplot.h"

#include <unistd.h>

#include "base/files.h"
#include "base/text.h"
#include "plot_scripts.h"

bool gnuplot_require(GError **error)
{
    g_autofree char *path = g_find_program_in_path("gnuplot");
    return path || FAIL(error, EXIT_ENVIRONMENT,
                        "gnuplot is not on the PATH; install it (apt install gnuplot-nox), or pass "
                        "--no-plots");
}

// Double quotes would run backquotes, and a newline would end the string. gnuplot misreads a
// doubled quote at the start of a string, so quotes are joined on as strings of their own.
const char *gnuplot_quote(const char *text)
{
    g_autoptr(GString) quoted = g_string_new(text_one_line(text));
    g_string_replace(quoted, "'", "'.\"\\047\".'", 0);
    return text_format("'%s'", quoted->str);
}

static void remove_pictures(const char *folder, const char *name)
{
    static const char *const formats[] = {"svg", "png"};
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        g_autofree char *path = g_strdup_printf("%s/%s.%s", folder, name, formats[i]);
        unlink(path);
    }
}

bool gnuplot_draw(const char *folder, const char *name, const char *settings, const char *body,
                  const char *data, GError **error)
{
    const char *script_name = text_format("%s.gp", name);
    g_autofree char *script = g_strdup_printf(
        "# Redraw from this folder with: gnuplot %s\nset encoding utf8\nname = '%s'\n%s\n%s\n%s",
        script_name, name, settings, plot_script_style, body);
    if (!file_replace(folder, text_format("%s.dat", name), data, error) ||
        !file_replace(folder, script_name, script, error))
        return false;

    const char *arguments[] = {"gnuplot", "--default-settings", script_name, NULL};
    g_autofree char *complaints = NULL;
    g_autoptr(GError) cause = NULL;
    int status = 0;
    if (g_spawn_sync(folder, (char **)arguments, NULL,
                     G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL, NULL, NULL, NULL,
                     &complaints, &status, &cause) &&
        status == 0)
        return true;
    remove_pictures(folder, name); // what is left would be empty, or out of date
    return FAIL(error, EXIT_ENVIRONMENT,
                "gnuplot failed: %s\nThe tables are kept; redraw with: gpuexp report %s",
                cause ? cause->message : g_strstrip(complaints), folder);
}
