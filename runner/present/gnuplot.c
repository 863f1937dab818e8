#include "present/gnuplot.h"

#include <errno.h>
#include <sys/wait.h>

#include "base/text.h"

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

bool gnuplot_start(Gnuplot *gnuplot, const char *folder, const char *script, const char *setting,
                   GError **error)
{
    const char *arguments[] = {"gnuplot", "--default-settings", "-e", setting, script, NULL};
    g_autoptr(GError) cause = NULL;
    GSpawnFlags flags =
        G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_DO_NOT_REAP_CHILD;
    return g_spawn_async_with_pipes(folder, (char **)arguments, NULL, flags, NULL, NULL,
                                    &gnuplot->pid, NULL, NULL, &gnuplot->complaints, &cause) ||
           FAIL(error, EXIT_ENVIRONMENT, "gnuplot failed: %s", cause->message);
}

bool gnuplot_finish(Gnuplot *gnuplot, GError **error)
{
    g_autoptr(GIOChannel) pipe = g_io_channel_unix_new(gnuplot->complaints);
    g_autofree char *complaints = NULL;
    gsize length = 0;
    int status = -1;
    g_io_channel_set_close_on_unref(pipe, TRUE);
    g_io_channel_set_encoding(pipe, NULL, NULL);
    g_io_channel_read_to_end(pipe, &complaints, &length, NULL);
    while (waitpid(gnuplot->pid, &status, 0) < 0 && errno == EINTR)
        continue;
    return status == 0 || FAIL_LINES(error, EXIT_ENVIRONMENT, "gnuplot failed: %s",
                                     complaints ? g_strstrip(complaints) : "it gave no reason");
}
