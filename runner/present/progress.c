#include "present/progress.h"

#include <math.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/text.h"
#include "base/units.h"
#include "present/labels.h"

#define TERMINAL_EVERY_S 0.2
#define LOG_EVERY_S 30.0
#define CLEAR_LINE "\r\033[K"

enum { BAR_CELLS = 20, DEFAULT_COLUMNS = 80 };

Progress progress_begin(FILE *out)
{
    return (Progress){.out = out,
                      .on_terminal =
                          out && isatty(fileno(out)) && g_strcmp0(g_getenv("TERM"), "dumb") != 0};
}

static void append_time_left(GString *line, double left_s)
{
    if (isnan(left_s))
        g_string_append(line, "estimating the time left");
    else if (left_s < 100)
        g_string_append_printf(line, "about %.0f s left", ceil(left_s));
    else
        g_string_append_printf(line, "about %.0f min left", left_s / 60);
}

static void draw_bar(FILE *out, const Eta *eta, GString *line, double done)
{
    g_string_prepend(line, "] ");
    for (int cell = BAR_CELLS; cell > 0; cell--)
        g_string_prepend_c(line, cell <= done * BAR_CELLS ? '#' : '.');
    g_string_prepend_c(line, '[');
    g_string_append_printf(line, ": %s %s", label_count(eta->current->point.size).text,
                           text_one_line(label_series(eta->current)));
    struct winsize window = {0};
    ioctl(fileno(out), TIOCGWINSZ, &window);
    glong columns = window.ws_col > 1 ? window.ws_col : DEFAULT_COLUMNS;
    g_autofree char *fitted =
        g_utf8_substring(line->str, 0, MIN(columns - 1, g_utf8_strlen(line->str, -1)));
    fprintf(out, CLEAR_LINE "%s", fitted);
}

void progress_show(const Eta *eta, void *context)
{
    Progress *progress = context;
    double now_s = clock_now_s();
    bool is_due =
        eta->batch != progress->shown_batch ||
        now_s - progress->shown_at_s >= (progress->on_terminal ? TERMINAL_EVERY_S : LOG_EVERY_S);
    if (!progress->out || !is_due)
        return;
    progress->shown_batch = eta->batch;
    progress->shown_at_s = now_s;
    double left_s = eta_time_left_s(eta);
    double taken_s = now_s - eta->began_s;
    g_autoptr(GString) line = g_string_new("");
    g_string_printf(line, "%sround %u of %u, ", eta->is_refining ? "refining, " : "", eta->batch,
                    eta->batches);
    append_time_left(line, left_s);
    if (progress->on_terminal)
        draw_bar(progress->out, eta, line, isnan(left_s) ? 0 : taken_s / (taken_s + left_s));
    else
        fprintf(progress->out, "%s\n", line->str);
}

void progress_end(Progress *progress)
{
    if (progress->on_terminal && progress->shown_batch > 0)
        fputs(CLEAR_LINE, progress->out);
}
