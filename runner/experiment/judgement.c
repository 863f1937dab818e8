#include "experiment/judgement.h"

#include <stdio.h>
#include <string.h>

#include "analyse/last_good.h"
#include "base/text.h"
#include "experiment/history.h"
#include "experiment/options.h"
#include "experiment/report.h"
#include "experiment/verdict_files.h"
#include "present/answer_json.h"
#include "present/changes.h"
#include "present/irregular_lines.h"
#include "present/notes.h"
#include "present/warning.h"
#include "store/manifest.h"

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
    Opened again, old; // what has been measured again
    Archive archive;
    GPtrArray *times;                 // of each earlier run
    Comparison *comparison;           // NULL where there is nothing to compare
    const char *notice;               // which then says why
    GPtrArray *caveats;               // of the history, which have been printed
    const char *of_duel, *of_outputs; // the recheck's caveats, or NULL
};

static Judgement *judgement_new(const CompareOptions *options)
{
    return g_memdup2(&(Judgement){options, .caveats = g_ptr_array_new()}, sizeof(Judgement));
}

void judgement_free(Judgement *judgement)
{
    if (!judgement)
        return;
    comparison_free(judgement->comparison);
    g_clear_pointer(&judgement->times, g_ptr_array_unref);
    archive_clear(&judgement->archive);
    opened_clear(&judgement->old);
    opened_clear(&judgement->again);
    opened_clear(&judgement->before);
    opened_clear(&judgement->now);
    g_ptr_array_unref(judgement->caveats);
    g_free(judgement->folder);
    g_free(judgement);
}

static bool open_run(const char *folder, Opened *opened, GError **error)
{
    opened->run = report_read_run(folder, error);
    opened->analysis = opened->run ? analysis_new(opened->run) : NULL;
    return opened->run != NULL;
}

// Opens the latest readable run that is a selection by `only` if `run` is one, or else the latest.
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
    if (!open_run(judgement->folder, &judgement->now, error))
        return false;
    const Run *run = judgement->now.run;
    if (judgement->options->expects_newest)
        history_warn_of_newer(&judgement->archive, run, judgement->caveats);
    judgement->times = history_keep(archive, run, judgement->caveats);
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
                       judgement->times, judgement->options->threshold);
    comparison_decide(judgement->comparison, &(Recheck){0});
    return true;
}

static bool take_newest(Judgement *judgement, const char *folder, GError **error)
{
    judgement->archive = history_list(folder, judgement->caveats);
    const GPtrArray *finished = judgement->archive.finished;
    if (finished->len == 0)
        return FAIL(error, EXIT_BAD_INPUT,
                    "%s is no run, and has no finished run in it; name results/NAME", folder);
    const Archived *last = finished->pdata[finished->len - 1];
    judgement->folder = g_strdup(last->folder);
    history_warn_of_newer(&judgement->archive, last->run, judgement->caveats);
    return true;
}

Judgement *judgement_of_history(const char *folder, bool accepts, const CompareOptions *options,
                                GError **error)
{
    g_autoptr(Judgement) judgement = judgement_new(options);
    if (manifest_exists(folder)) {
        g_autofree char *parent = archive_folder_of(folder);
        judgement->folder = g_strdup(folder);
        judgement->archive = history_list(parent, judgement->caveats);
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
    g_autoptr(Judgement) judgement = judgement_new(options);
    judgement->folder = g_strdup(new_folder);
    Opened *before = &judgement->before;
    Opened *now = &judgement->now;
    if (!open_run(old_folder, before, error) || !open_run(new_folder, now, error) ||
        !are_comparable(before->run, now->run, options->any_machine, error))
        return NULL;
    judgement->times = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_ptr_array_add(judgement->times, comparison_times_of(before->analysis));
    judgement->comparison =
        comparison_new(now->analysis, before->analysis, NULL, judgement->times, options->threshold);
    comparison_decide(judgement->comparison, &(Recheck){0});
    return g_steal_pointer(&judgement);
}

bool judgement_finds_slower(const Judgement *judgement)
{
    return judgement->comparison && judgement->comparison->counts[CHANGE_SLOWER] > 0;
}

bool judgement_is_certain(const Judgement *judgement)
{
    return judgement->comparison && judgement->comparison->certain_failures > 0;
}

GHashTable *judgement_suspects(const Judgement *judgement)
{
    const Comparison *comparison = judgement->comparison;
    GHashTable *suspects = g_hash_table_new(NULL, NULL);
    bool any_is_slower = judgement_finds_slower(judgement);
    for (guint i = 0; any_is_slower && i < comparison->changes->len; i++) {
        const Changed *changed = comparison_changed(comparison, i);
        if (changed->decision.is_suspect)
            g_hash_table_add(suspects, (char *)changed->item.id);
    }
    return suspects;
}

GHashTable *judgement_doubts(const Judgement *judgement)
{
    const Comparison *comparison = judgement->comparison;
    GHashTable *doubts = g_hash_table_new(NULL, NULL);
    for (guint i = 0; comparison && i < comparison->changes->len; i++) {
        const Changed *changed = comparison_changed(comparison, i);
        const Decision *decision = &changed->decision;
        if (decision->change == CHANGE_SLOWER ||
            (decision->change == CHANGE_UNCLEAR && decision->ratio.value > 1))
            g_hash_table_add(doubts, (char *)changed->item.id);
    }
    return doubts;
}

const char *judgement_last_good(const Judgement *judgement, GHashTable *ids)
{
    size_t place = comparison_last_good(judgement->comparison, ids);
    return ((const Archived *)judgement->archive.finished->pdata[place])->folder;
}

const GPtrArray *judgement_history(const Judgement *judgement)
{
    return judgement->comparison ? judgement->comparison->archive : NULL;
}

// A duel that confirmed suspects was against the history, and says nothing of any other run.
static Recheck open_recheck(Judgement *judgement, const char *name, bool even_partial)
{
    const char *folder = text_format("%s/%s", judgement->folder, name);
    const char *old = text_format("%s/" OLD_VERSION_FOLDER, folder);
    Opened *again = &judgement->again;
    if (!open_run(folder, again, NULL))
        return (Recheck){0};
    bool is_finished = again->run->state == RUN_FINISHED;
    if (!g_file_test(old, G_FILE_TEST_EXISTS))
        return (Recheck){is_finished ? again->analysis : NULL};
    bool has_duel = (judgement->options->is_by_duel || judgement->comparison->archive) &&
                    (is_finished || even_partial) && open_run(old, &judgement->old, NULL) &&
                    again->run->cases->len == judgement->old.run->cases->len;
    return has_duel ? (Recheck){again->analysis, judgement->old.run} : (Recheck){0};
}

static bool has_times(const Analysis *analysis)
{
    for (guint i = 0; i < analysis->results->len; i++)
        if (analysis_result(analysis, i)->status == STATUS_OK)
            return true;
    return false;
}

static const char *outputs_caveat(const Comparison *comparison, const RecheckNotes *notes)
{
    const Run *run = comparison->now->run;
    if (!run->reference || !has_times(comparison->now) || json_object_size(notes->points) > 0 ||
        json_equal(run->fingerprints, comparison->before->run->fingerprints))
        return notes->outputs_caveat;
    return "the outputs were not compared with the earlier code's, which takes a whole run with "
           "--compare or --against";
}

void judgement_decide(Judgement *judgement, bool even_partial, const json_t *cut_off_times)
{
    Comparison *comparison = judgement->comparison;
    if (!comparison)
        return;
    bool is_by_duel = judgement->options->is_by_duel;
    const char *name = is_by_duel ? AGAINST_FOLDER : CONFIRM_FOLDER;
    g_auto(RecheckNotes) notes = {0};
    if (is_by_duel || comparison->archive)
        notes = recheck_notes_read(judgement->folder, name);
    Recheck recheck = open_recheck(judgement, name, even_partial);
    recheck.notes = &notes;
    recheck.cut_off_times = cut_off_times;
    comparison_decide(comparison, &recheck);
    judgement->of_duel = notes.duel_caveat;
    judgement->of_outputs = outputs_caveat(comparison, &notes);
}

// On the terminal the caveats are warnings, apart from the verdict.
bool judgement_deliver(Judgement *judgement, size_t *regressed, json_t **as_json, GError **error)
{
    const Comparison *comparison = judgement->comparison;
    bool is_accepted = !comparison && archive_is_accepted(judgement->folder);
    g_autoptr(GArray) lines =
        comparison ? changes_lines(comparison) : g_array_new(FALSE, FALSE, sizeof(Line));
    lines_add(lines, LINE_CONTEXT, NULL, judgement->notice);
    if (!judgement->options->json)
        lines_print(stdout, lines);
    const char *const of_recheck[] = {judgement->of_duel, judgement->of_outputs};
    for (size_t i = 0; i < G_N_ELEMENTS(of_recheck); i++) {
        if (of_recheck[i])
            warn("%s", of_recheck[i]);
        lines_add(lines, LINE_WARNING, NULL, of_recheck[i]);
    }
    if (comparison) { // the answer has shown these on the terminal
        lines_add(lines, LINE_WARNING, NULL, notes_missing_gpu(comparison->now));
        irregular_add_notes(lines, comparison->now);
    }
    for (guint i = 0; i < judgement->caveats->len; i++)
        lines_add(lines, LINE_WARNING, NULL, judgement->caveats->pdata[i]);
    *as_json = comparison ? verdict_to_json(comparison, lines)
                          : verdict_without_comparison(lines, is_accepted);
    *regressed = comparison ? comparison->failures : 0;
    VerdictText verdict = {judgement->now.run, comparison, lines, *as_json};
    return is_accepted ||
           verdict_files_write(&verdict, judgement->folder, judgement->options, error);
}
