#include "experiment/duel.h"

#include "analyse/bouts.h"
#include "analyse/rounds.h"
#include "base/files.h"
#include "base/text.h"
#include "experiment/inner_run.h"
#include "experiment/judgement.h"
#include "experiment/measuring.h"
#include "present/warning.h"

static bool is_ok(const Run *run, size_t index)
{
    return case_status(run, index, &(const char *){NULL}) == STATUS_OK;
}

// A GPU reference borrows its launch from one of its own cases, which the duel may leave out.
static void lend_launches(const Experiment *experiment)
{
    for (size_t i = 0; i < experiment->run->cases->len; i++)
        code_note_unchosen(experiment->code, run_case(experiment->run, i), &(Problems){0});
}

static void add_bout(Run *run, Case item)
{
    item.rounds = FIRST_LOOK_ROUNDS;
    run_add_case(run, &item);
}

static void choose_cases(const Experiment *present, const Former *former, GHashTable *ids,
                         Run *const *runs)
{
    const Run *planned = former->experiment->run;
    g_autoptr(GHashTable) formers = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) worked = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < former->run->cases->len; i++)
        if (is_ok(former->run, i))
            g_hash_table_add(worked, (char *)run_case(former->run, i)->id);
    for (size_t i = 0; i < planned->cases->len; i++)
        g_hash_table_insert(formers, (char *)run_case(planned, i)->id, run_case(planned, i));
    for (size_t i = 0; i < present->run->cases->len; i++) {
        const Case *item = run_case(present->run, i);
        const Case *twin = g_hash_table_lookup(formers, item->id);
        if (!twin || item->refinement > 0 || !is_ok(present->run, i) ||
            case_has_only_heats(present->run, i) || !g_hash_table_contains(worked, item->id) ||
            (ids && !g_hash_table_contains(ids, item->id)))
            continue;
        add_bout(runs[PARTY_PRESENT], *item);
        add_bout(runs[PARTY_FORMER], *twin);
    }
}

// It has the machine of today's run, and the date and the tag of the one whose code it measures.
static Run *begin_side(const char *run_folder, const Run *of_code, GError **error)
{
    Run *run = inner_run_new(run_folder, error);
    if (!run)
        return NULL;
    run->started = of_code->started;
    run->tag = of_code->tag;
    run->rounds = FIRST_LOOK_ROUNDS;
    run->counters = no_counters();
    run->advice = 0;
    memcpy(run->param_names, of_code->param_names, sizeof run->param_names);
    memcpy(run->swept_names, of_code->swept_names, sizeof run->swept_names);
    memcpy(run->knob_names, of_code->knob_names, sizeof run->knob_names);
    return run;
}

static bool former_still_works(const Run *run, GError **error)
{
    for (size_t i = 0; i < run->cases->len; i++) {
        const char *reason = NULL;
        Status status = case_status(run, i, &reason);
        if (status_is_failure(status) ||
            (status == STATUS_SKIPPED && case_skip_cause(run, i) != SKIP_PREDICTED))
            return FAIL(error, EXIT_BAD_INPUT, "the earlier code no longer runs here: %s is %s: %s",
                        run_case(run, i)->id, status_names[status], reason);
    }
    return true;
}

bool duel_measure(Experiment *present, Former *former, GHashTable *ids, const char *folder,
                  const RunOptions *options, bool *is_out_of_time, GError **error)
{
    g_autofree char *run_folder = g_path_get_dirname(folder);
    g_autofree char *its_folder = g_build_filename(folder, FORMER_FOLDER, NULL);
    g_autoptr(Run) own = begin_side(run_folder, present->run, error);
    g_autoptr(Run) its = own ? begin_side(run_folder, former->run, error) : NULL;
    if (!its)
        return false;
    choose_cases(present, former, ids, (Run *[]){own, its});
    if (own->cases->len == 0)
        return FAIL(error, EXIT_BAD_INPUT,
                    "no case has a time in both runs, so none can be set against the earlier code");
    lend_launches(present);
    lend_launches(former->experiment);
    if (!options->quiet)
        warn("measuring %u case%s side by side with the earlier code", own->cases->len,
             own->cases->len == 1 ? "" : "s");
    SweepRequest rival = {its,
                          its_folder,
                          former->experiment->code,
                          former->experiment->worker,
                          .kind = SWEEP_DUEL,
                          .advised = former->run};
    folder_remove(folder);
    if (!inner_run_store(folder, own, present->spec, error) ||
        !inner_run_store(its_folder, its, former->experiment->spec, error) ||
        !measure_duel(present, own, &rival, folder, options, error))
        return false;
    *is_out_of_time = own->state != RUN_FINISHED;
    return former_still_works(its, error);
}
