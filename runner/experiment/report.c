#include "experiment/report.h"

#include <math.h>
#include <stdio.h>

#include "analyse/boundary_rows.h"
#include "analyse/crossovers.h"
#include "base/files.h"
#include "base/text.h"
#include "experiment/host_record.h"
#include "present/answer.h"
#include "present/answer_json.h"
#include "present/gnuplot.h"
#include "present/report/pictures.h"
#include "present/report/run_page.h"
#include "present/screen.h"
#include "present/warning.h"
#include "spec/load.h"
#include "store/store.h"

// The user did not ask for the refined sizes, so they have no say in the exit status.
static void count_results(const Analysis *analysis, Tally *tally)
{
    for (guint i = 0; i < analysis->results->len; i++) {
        const Result *result = analysis_result(analysis, i);
        tally->ok += result->status == STATUS_OK;
        tally->failed += status_is_failure(result->status) && result->item.refinement == 0;
    }
}

Run *report_read_run(const char *folder, GError **error)
{
    bool cut_short = false;
    Run *run = store_read(folder, &cut_short, error);
    if (run && cut_short)
        warn("a table in %s ends in half a row, which is left out", folder);
    return run;
}

bool report_read_style(const char *folder, GStrv settings, PlotStyle *style, GError **error)
{
    g_autofree char *path = g_build_filename(folder, "spec.yaml", NULL);
    return spec_load_plot(g_file_test(path, G_FILE_TEST_EXISTS) ? path : NULL,
                          (const char *const *)settings, style, error);
}

void report_check_heights(const GArray *pictures, const PlotStyle *style)
{
    for (guint i = 0; pictures && i < pictures->len; i++) {
        const Picture *picture = &g_array_index(pictures, Picture, i);
        if (picture->height_pt > style->height_pt)
            warn(
                "the %s plot does not fit in plot.height, and is %.0fmm high; fewer plot.series or "
                "a smaller plot.font_size would shorten it",
                picture->name, ceil(picture->height_pt / PT_PER_MM));
    }
}

json_t *report_read_json(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return json_load_file(path, 0, NULL);
}

bool report_store_json(const char *folder, const char *name, const json_t *value, GError **error)
{
    g_autofree char *text = json_dumps(value, JSON_OF_ANSWERS);
    g_autofree char *line = g_strconcat(text, "\n", NULL);
    return file_replace(folder, name, line, error);
}

void report_print_line(const json_t *value)
{
    json_dumpf(value, stdout, JSON_OF_ANSWERS);
    putchar('\n');
}

void report_print_json(const char *folder, json_t *verdict)
{
    g_autoptr(json_t) answer = report_read_json(folder, ANSWER_FILE);
    json_object_set_new(answer, "folder", json_string(text_keep(folder)));
    if (verdict)
        json_object_set(answer, "comparison", verdict);
    if (answer)
        report_print_line(answer);
}

// The pages show any comparison's verdict, and its trends too if they have other pictures.
static bool write_pages(const char *folder, RunContent content, GError **error)
{
    g_autofree char *spec = file_read(folder, "spec.yaml", NULL);
    g_autoptr(json_t) verdict = report_read_json(folder, VERDICT_FILE);
    g_autoptr(GArray) verdict_lines = lines_from_json(verdict);
    g_autoptr(GArray) trends = content.pictures ? pictures_read_trends(folder) : NULL;
    content.spec = spec;
    content.verdict = verdict_lines;
    content.trends = trends;
    g_auto(Page) page = run_page(&content);
    return page_write(&page, folder, error);
}

// The reports are written even if gnuplot fails, so that none is left from an earlier time.
static bool write_reports(const char *folder, RunContent content, const PlotStyle *style,
                          bool is_silent, GError **error)
{
    Source source = {content.analysis, NULL};
    g_autoptr(GArray) pictures = NULL;
    g_autoptr(GError) cause = NULL;
    if (style) {
        g_auto(Subject) subject = subject_of(&source, 1, style);
        pictures = plots_draw(folder, &subject, &cause);
        report_check_heights(pictures, style);
    }
    content.pictures = pictures;
    if (!write_pages(folder, content, error) ||
        !pictures_store(folder, pictures, style ? style->formats : 0, error))
        return false;
    if (cause)
        return FAIL_LINES(error, cause->code,
                          "%s\nThe tables are kept; redraw with: gpuexp report %s", cause->message,
                          text_one_line(text_for_shell(folder)));
    bool has_plots = pictures && pictures->len > 0;
    if (!is_silent)
        printf("Wrote results.csv%s and report.html in %s\n", has_plots ? ", the plots" : "",
               text_one_line(folder));
    if (style && style->series_count > 0 && !has_plots)
        warn("no series that plot.series names was measured, so there is no plot");
    return true;
}

// A run is whole without its advice, which a signal may have cut short.
static Run *read_advice(const char *run_folder, const Run *run)
{
    g_autofree char *folder = g_build_filename(run_folder, ADVICE_FOLDER, NULL);
    return run->advice == ADVICE_TRIED ? store_read(folder, &(bool){false}, NULL) : NULL;
}

// All that the tables and the pages say of a run.
typedef struct {
    Run *advice;
    Analysis *of_advice, *analysis;
    GArray *answer, *crossovers;
} Derived;

static Derived derive(const char *folder, Run *run)
{
    Derived derived = {read_advice(folder, run)};
    if (derived.advice)
        run_take_notation(derived.advice, run);
    derived.of_advice = derived.advice ? analysis_new(derived.advice) : NULL;
    derived.analysis = analysis_new(run);
    derived.analysis->advice = derived.of_advice;
    derived.crossovers = crossovers_compute(derived.analysis);
    derived.answer = answer_lines(derived.analysis);
    return derived;
}

static void derived_clear(Derived *derived)
{
    g_array_unref(derived->answer);
    g_array_unref(derived->crossovers);
    analysis_free(derived->analysis);
    g_clear_pointer(&derived->of_advice, analysis_free);
    g_clear_pointer(&derived->advice, run_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Derived, derived_clear)

static bool store_energy_crossovers(const char *folder, const Analysis *analysis, GError **error)
{
    if (!analysis->of_energy)
        return true;
    g_autoptr(GArray) crossovers = crossovers_compute(analysis->of_energy);
    return store_table(folder, "energy-crossovers.csv", crossover_fields, analysis->run, crossovers,
                       error);
}

static bool store_boundary(const char *folder, const Analysis *analysis, GError **error)
{
    g_autoptr(GArray) rows = boundary_rows(analysis);
    return rows->len == 0 ||
           store_table(folder, "boundary.csv", boundary_fields, analysis->run, rows, error);
}

static bool store_answer(const char *folder, RunContent content, GError **error)
{
    g_autofree char *line = answer_as_json(content.analysis, content.answer, content.crossovers);
    return file_replace(folder, ANSWER_FILE, line, error);
}

bool report_run(const char *folder, const ReportOptions *options, Tally *tally, GError **error)
{
    PlotStyle style;
    bool has_style = !options->no_plots || options->settings;
    g_autoptr(Run) run = report_read_run(folder, error);
    if (!run || (has_style && (!report_read_style(folder, options->settings, &style, error) ||
                               !plot_style_check(&style, (const Run *[]){run}, 1, error))))
        return false;
    if (options->learns_drift && !host_record_relearn(folder, run, error))
        return false;
    g_auto(Derived) derived = derive(folder, run);
    const Analysis *analysis = derived.analysis;
    RunContent content = {analysis, derived.answer, derived.crossovers};
    count_results(analysis, tally);
    if (!options->json)
        screen_print_answer(analysis, derived.answer, options->verbose);
    return store_table(folder, "results.csv", result_fields, run, analysis->results, error) &&
           store_table(folder, "crossovers.csv", crossover_fields, run, derived.crossovers,
                       error) &&
           store_energy_crossovers(folder, analysis, error) &&
           store_boundary(folder, analysis, error) && store_answer(folder, content, error) &&
           write_reports(folder, content, options->no_plots ? NULL : &style, options->json, error);
}

bool report_rewrite_pages(const char *folder, GError **error)
{
    g_autoptr(GArray) pictures = pictures_read(folder);
    if (!pictures)
        return report_run(folder, &(ReportOptions){.json = true}, &(Tally){0}, error);
    g_autoptr(Run) run = report_read_run(folder, error);
    if (!run)
        return false;
    g_auto(Derived) derived = derive(folder, run);
    return write_pages(folder,
                       (RunContent){derived.analysis, derived.answer, derived.crossovers, pictures},
                       error);
}
