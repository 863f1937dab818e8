#include "experiment/judgement.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "analyse/overruling.h"
#include "base/files.h"
#include "base/text.h"
#include "base/units.h"
#include "experiment/history.h"
#include "experiment/options.h"
#include "experiment/report.h"
#include "present/answer_json.h"
#include "present/changes.h"
#include "present/gnuplot.h"
#include "present/plot/trend_plot.h"
#include "present/report/page.h"
#include "present/warning.h"
#include "store/store.h"

// A run with all that is derived from it.
typedef struct {
    Run *run;
    Analysis *analysis;
} Opened;

static void opened_clear(Opened *opened)
{
    analysis_free(opened->analysis);
    run_free(opened->run);
}

struct Judgement {
    const CompareOptions *options;
    char *folder; // of the run that is judged
    Opened now, before;
    Opened again, former; // what has been measured again
    Archive archive;
    GPtrArray *times;       // of each earlier run
    Comparison *comparison; // NULL where there is nothing to compare
    const char *notice;     // which then says why
    json_t *verdict;
};

void judgement_free(Judgement *judgement)
{
    if (!judgement)
        return;
    comparison_free(judgement->comparison);
    g_clear_pointer(&judgement->times, g_ptr_array_unref);
    archive_clear(&judgement->archive);
    opened_clear(&judgement->former);
    opened_clear(&judgement->again);
    opened_clear(&judgement->before);
    opened_clear(&judgement->now);
    json_decref(judgement->verdict);
    g_free(judgement->folder);
    g_free(judgement);
}

static bool open_run(const char *folder, Opened *opened, GError **error)
{
    opened->run = report_read_run(folder, error);
    opened->analysis = opened->run ? analysis_new(opened->run) : NULL;
    return opened->run != NULL;
}

static bool write_files(const Comparison *comparison, const GArray *lines, const char *folder,
                        GError **error)
{
    const Run *run = comparison->now->run;
    g_auto(Page) page = page_begin(run->title ? run->title : run->workload);
    page_add_lines(&page, lines);
    page_add_warnings(&page, lines, "");
    g_autofree char *markdown = page_as_markdown(&page);
    g_autofree char *junit = changes_as_junit(comparison);
    return folder_make(folder, error) &&
           store_table(folder, "compare.csv", changed_fields, run, comparison->changes, error) &&
           file_replace(folder, "compare.md", markdown, error) &&
           file_replace(folder, "compare.xml", junit, error);
}

static bool draw_trends(const Comparison *comparison, const char *run_folder, const char *folder,
                        GError **error)
{
    PlotStyle style;
    g_autoptr(GPtrArray) crossings = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (guint i = 0; i < comparison->archive->len; i++)
        g_ptr_array_add(crossings, archive_crossings(comparison->archive->pdata[i]));
    return report_read_style(run_folder, NULL, &style, error) &&
           trends_draw(folder, comparison, crossings, &style, error);
}

// With -o the run's folder may be read-only, and the comparison still stands.
static bool mark_slower(const Comparison *comparison, const char *folder,
                        const CompareOptions *options, GError **error)
{
    g_autoptr(GString) ids = g_string_new("");
    for (guint i = 0; i < comparison->changes->len; i++) {
        const Changed *changed = &g_array_index(comparison->changes, Changed, i);
        if (changed->change == CHANGE_SLOWER)
            g_string_append_printf(ids, "%s\n", changed->item.id);
    }
    g_autoptr(GError) cause = NULL;
    bool marked = archive_mark_slower(folder, ids->len > 0 ? ids->str : NULL,
                                      options->output ? &cause : error);
    if (cause)
        warn("%s; later comparisons will not know this verdict", cause->message);
    return marked || options->output;
}

// The latest that can be read; and of those, one that `only` treated as it did the new run.
static bool open_latest(const GPtrArray *archive, const Run *run, Opened *before, GError **error)
{
    for (guint i = archive->len; i-- > 0;) {
        const Archived *earlier = archive->pdata[i];
        if (earlier->run->is_selection == run->is_selection &&
            open_run(earlier->folder, before, NULL))
            return true;
    }
    return open_run(((const Archived *)archive->pdata[archive->len - 1])->folder, before, error);
}

static bool accept_run(const char *folder, GError **error)
{
    g_autoptr(Run) run = report_read_run(folder, error);
    if (run && (run->state != RUN_FINISHED || run->shard_count > 0))
        return FAIL(error, EXIT_BAD_INPUT,
                    "%s is in no history, so it cannot be the new normal; %s it first", folder,
                    run->shard_count > 0 ? "merge" : "resume");
    return run && archive_accept(folder, error);
}

// The judgement has its folder and its archive.
static bool compare_with_archive(Judgement *judgement, GError **error)
{
    GPtrArray *archive = judgement->archive.finished;
    double threshold = 0;
    size_t elsewhere = 0;
    if (!read_threshold(judgement->options->threshold, &threshold, error) ||
        !open_run(judgement->folder, &judgement->now, error))
        return false;
    const Run *run = judgement->now.run;
    if (judgement->options->expects_newest)
        history_warn_of_newer(&judgement->archive, run);
    judgement->times = history_keep(archive, run, &elsewhere);
    if (elsewhere > 0)
        warn("%zu earlier run%s had other hardware or another cache policy, and %s left out",
             elsewhere, elsewhere == 1 ? "" : "s", elsewhere == 1 ? "is" : "are");
    if (archive->len == 0)
        judgement->notice =
            text_format("No history yet on %s: this run starts it.", machine_label(&run->machine));
    else if (archive_is_accepted(judgement->folder))
        judgement->notice = text_format("%s is accepted as the new normal.", judgement->folder);
    if (judgement->notice)
        return true;
    if (!open_latest(archive, run, &judgement->before, error))
        return false;
    judgement->comparison =
        comparison_new(judgement->now.analysis, judgement->before.analysis, archive,
                       judgement->times, fmax(threshold, judgement->options->least_threshold));
    comparison_judge(judgement->comparison, NULL);
    return true;
}

static bool take_newest(Judgement *judgement, const char *folder, GError **error)
{
    judgement->archive = history_list(folder);
    const GPtrArray *finished = judgement->archive.finished;
    if (finished->len == 0)
        return FAIL(error, EXIT_BAD_INPUT,
                    "%s is no run, and has no finished run in it; name results/NAME", folder);
    const Archived *last = finished->pdata[finished->len - 1];
    judgement->folder = g_strdup(last->folder);
    history_warn_of_newer(&judgement->archive, last->run);
    return true;
}

Judgement *judgement_of_history(const char *folder, bool accepts, const CompareOptions *options,
                                GError **error)
{
    g_autoptr(Judgement) judgement = g_memdup2(&(Judgement){options}, sizeof(Judgement));
    g_autofree char *manifest = g_build_filename(folder, "run.json", NULL);
    if (g_file_test(manifest, G_FILE_TEST_EXISTS)) {
        g_autofree char *parent = archive_folder_of(folder);
        judgement->folder = g_strdup(folder);
        judgement->archive = history_list(parent);
    } else if (!take_newest(judgement, folder, error)) {
        return NULL;
    }
    bool opened = (!accepts || accept_run(judgement->folder, error)) &&
                  compare_with_archive(judgement, error);
    return opened ? g_steal_pointer(&judgement) : NULL;
}

static bool are_comparable(const Run *before, const Run *now, bool any_machine, GError **error)
{
    const char *was = machine_label(&before->machine);
    const char *is = machine_label(&now->machine);
    if (before->workload != now->workload)
        return FAIL(error, EXIT_BAD_INPUT,
                    "one run is of %s and the other of %s, so they share no case", before->workload,
                    now->workload);
    return was == is || any_machine ||
           FAIL_LINES(
               error, EXIT_BAD_INPUT,
               "the runs had different hardware:\n  %s\n  %s\nPass --any-machine to compare them "
               "all the same, or draw both with gpuexp report --overlay",
               text_one_line(was), text_one_line(is));
}

Judgement *judgement_of_two(const char *old_folder, const char *new_folder,
                            const CompareOptions *options, GError **error)
{
    g_autoptr(Judgement) judgement =
        g_memdup2(&(Judgement){options, g_strdup(new_folder)}, sizeof(Judgement));
    Opened *before = &judgement->before;
    Opened *now = &judgement->now;
    double threshold = 0;
    if (!read_threshold(options->threshold, &threshold, error) ||
        !open_run(old_folder, before, error) || !open_run(new_folder, now, error) ||
        !are_comparable(before->run, now->run, options->any_machine, error))
        return NULL;
    judgement->times = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_ptr_array_add(judgement->times, comparison_times_of(before->analysis));
    judgement->comparison = comparison_new(now->analysis, before->analysis, NULL, judgement->times,
                                           fmax(threshold, options->least_threshold));
    comparison_judge(judgement->comparison, NULL);
    return g_steal_pointer(&judgement);
}

void judgement_take_glimpses(Judgement *judgement, const json_t *glimpses)
{
    if (judgement->comparison)
        comparison_judge_glimpses(judgement->comparison, glimpses);
}

bool judgement_finds_slower(const Judgement *judgement)
{
    return judgement->comparison && judgement->comparison->counts[CHANGE_SLOWER] > 0;
}

bool judgement_lost_a_bout(const Judgement *judgement)
{
    return judgement->comparison && judgement->comparison->lost_bouts > 0;
}

json_t *judgement_verdict(const Judgement *judgement)
{
    return judgement->verdict;
}

GHashTable *judgement_suspects(const Judgement *judgement)
{
    const Comparison *comparison = judgement->comparison;
    GHashTable *suspects = g_hash_table_new(NULL, NULL);
    bool any_is_slower = judgement_finds_slower(judgement);
    for (guint i = 0; any_is_slower && i < comparison->changes->len; i++) {
        const Changed *changed = &g_array_index(comparison->changes, Changed, i);
        if (changed->is_suspect)
            g_hash_table_add(suspects, (char *)changed->item.id);
    }
    return suspects;
}

GHashTable *judgement_doubts(const Judgement *judgement)
{
    const Comparison *comparison = judgement->comparison;
    GHashTable *doubts = g_hash_table_new(NULL, NULL);
    for (guint i = 0; comparison && i < comparison->changes->len; i++) {
        const Changed *changed = &g_array_index(comparison->changes, Changed, i);
        if (changed->change == CHANGE_SLOWER ||
            (changed->change == CHANGE_UNCLEAR && changed->ratio.value > 1))
            g_hash_table_add(doubts, (char *)changed->item.id);
    }
    return doubts;
}

const char *judgement_last_good(const Judgement *judgement, GHashTable *ids)
{
    size_t place = comparison_last_good(judgement->comparison, ids);
    return ((const Archived *)judgement->archive.finished->pdata[place])->folder;
}

static bool have_same_cases(const Run *first, const Run *second)
{
    for (size_t i = 0; i < first->cases->len && i < second->cases->len; i++)
        if (run_case(first, i)->id != run_case(second, i)->id)
            return false;
    return first->cases->len == second->cases->len;
}

// A duel that confirmed suspects was against the history, and says nothing of any other run.
void judgement_reconsider(Judgement *judgement, bool even_partial)
{
    Comparison *comparison = judgement->comparison;
    bool is_by_duel = judgement->options->is_by_duel;
    const char *folder =
        text_format("%s/%s", judgement->folder, is_by_duel ? AGAINST_FOLDER : CONFIRM_FOLDER);
    const char *former = text_format("%s/" FORMER_FOLDER, folder);
    if (!comparison || judgement->again.run || !open_run(folder, &judgement->again, NULL))
        return;
    bool is_finished = judgement->again.run->state == RUN_FINISHED;
    if (!g_file_test(former, G_FILE_TEST_EXISTS))
        comparison_judge(comparison, is_finished ? judgement->again.analysis : NULL);
    else if ((is_by_duel || comparison->archive) && (is_finished || even_partial) &&
             open_run(former, &judgement->former, NULL) &&
             have_same_cases(judgement->again.run, judgement->former.run))
        comparison_judge_duel(comparison, judgement->again.run, judgement->former.run);
}

bool judgement_deliver(Judgement *judgement, size_t *regressed, GError **error)
{
    Comparison *comparison = judgement->comparison;
    const CompareOptions *options = judgement->options;
    const char *folder = judgement->folder;
    const char *output = options->output ? options->output : folder;
    if (!comparison) {
        judgement->verdict =
            verdict_without_comparison(judgement->notice, archive_is_accepted(folder));
        if (!options->json)
            puts(text_one_line(judgement->notice));
        return true;
    }
    judgement_reconsider(judgement, false);
    g_autoptr(GArray) lines = changes_lines(comparison);
    judgement->verdict = verdict_to_json(comparison, lines);
    if (!options->json)
        lines_print(stdout, lines);
    *regressed = comparison->failures;
    bool draws = comparison->archive && !options->no_plots;
    if ((comparison->archive && !mark_slower(comparison, folder, options, error)) ||
        !write_files(comparison, lines, output, error) ||
        !report_store_json(output, VERDICT_FILE, judgement->verdict, error) ||
        (draws && !draw_trends(comparison, folder, output, error)) ||
        ((draws || (options->is_by_duel && !options->no_plots)) && !options->output &&
         !report_rewrite_pages(folder, error)))
        return false;
    if (!options->json)
        printf("Wrote compare.csv, compare.md%s compare.xml%s in %s\n", draws ? "," : " and",
               draws ? " and the trends" : "", text_one_line(output));
    return true;
}
