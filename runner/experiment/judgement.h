// Judging a run against an earlier one, or against its history. Between opening a judgement and
// delivering it, its suspects may be measured again into the run's CONFIRM_FOLDER.
#ifndef EXPERIMENT_JUDGEMENT_H
#define EXPERIMENT_JUDGEMENT_H

#include "base/error.h"
#include "base/fields.h"

#define CONFIRM_FOLDER "confirm"
#define AGAINST_FOLDER "against"
#define FORMER_FOLDER "former" // in either, the earlier code's side of a duel

typedef struct {
    gboolean no_plots, any_machine;
    gboolean json; // so nothing is printed here
    char *threshold, *output;
    double least_threshold;
    bool is_by_duel;     // which is in the newer run's AGAINST_FOLDER
    bool expects_newest; // so a newer run that has not finished is named
} CompareOptions;

typedef struct Judgement Judgement;

// The options must outlive a judgement.
Judgement *judgement_of_two(const char *old_folder, const char *new_folder,
                            const CompareOptions *options, GError **error);
// Against the earlier runs of its experiment beside it. `folder` is a run, or holds an experiment's
// runs, of which the newest is taken. With `accepts`, that run first becomes the new normal.
Judgement *judgement_of_history(const char *folder, bool accepts, const CompareOptions *options,
                                GError **error);

// A set of case ids, for the caller to free. It is empty unless some case is slower.
GHashTable *judgement_suspects(const Judgement *judgement);
// The same for all that are past the threshold, which a duel can tell from the host's drift.
GHashTable *judgement_doubts(const Judgement *judgement);
const char *judgement_last_good(const Judgement *judgement, GHashTable *ids); // that run's folder
// Prints the verdict and writes its files. Sets `regressed` to the number of cases that fail.
bool judgement_deliver(Judgement *judgement, size_t *regressed, GError **error);
json_t *judgement_verdict(const Judgement *judgement); // once delivered; the judgement owns it
// Takes in what has been measured again; or with `even_partial`, as much of a duel as there is.
void judgement_reconsider(Judgement *judgement, bool even_partial);
void judgement_take_glimpses(Judgement *judgement, const json_t *glimpses);
bool judgement_finds_slower(const Judgement *judgement);
bool judgement_lost_a_bout(const Judgement *judgement);

void judgement_free(Judgement *judgement);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Judgement, judgement_free)

#endif
