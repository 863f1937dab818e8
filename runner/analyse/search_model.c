#include "analyse/search_model.h"

#include <math.h>

#include "analyse/likeness.h"
#include "base/statistics.h"

// These were chosen on three of the recorded spaces of docs/figures.md. A setting that is like none
// so far is hoped to score OPTIMISM above their mean. A step's choices add these many deviations to
// the expected score, in turn, and one in LOCAL_EVERY differs from the best try on only one axis.
#define OPTIMISM 0.5
static const double darings[] = {4, 2, 0.5};
enum { LOCAL_EVERY = 4 };

#define TAUGHT_LIKENESS 0.8 // of one setting's scores at two problems; a guess

// These limit the model's cost, which grows with the square of the tries that it holds, and with
// the cube of those that it is fitted to. Guesses.
enum { MOST_CANDIDATES = 12000, MOST_HELD = 320, MOST_FITTED = 128, MOST_TAUGHT = 96 };
enum { NEIGHBOURHOODS = 8 }; // of the best settings, which are always among the candidates

// The settings that the process is asked about, with what it believes of each.
typedef struct {
    Likeness likeness;
    GArray *settings;              // of uint32_t; those that have been observed come first
    size_t taught_from, taught_to; // those of them that were observed at another problem
    uint32_t *places;              // axis by axis, each for all the settings
    float *means, *variances;
    GPtrArray *factors; // for each observation, how it moves each setting
} Belief;

static Scored *scored_at(const GArray *scored, guint place)
{
    return &g_array_index(scored, Scored, place);
}

// Past `most`, half of those that stay are the best, and the others are spread over the rest.
static GArray *thinned(const GArray *scored, guint most)
{
    GArray *kept = g_array_new(FALSE, FALSE, sizeof(Scored));
    guint half = most / 2;
    for (guint i = 0; i < MIN(scored->len, most); i++) {
        bool is_spread = scored->len > most && i > half;
        guint place =
            is_spread ? half + (guint)((uint64_t)(i - half) * (scored->len - half) / half) : i;
        g_array_append_vals(kept, scored_at(scored, place), 1);
    }
    return kept;
}

// A score is minus the logarithm of a time's rank, so that a few wild times do not set the scale,
// and the good settings are told apart best. Gives up to `most`, the best first.
static GArray *scores_of(const GArray *tries, guint most)
{
    g_autoptr(GArray) scored = g_array_new(FALSE, FALSE, sizeof(Scored));
    for (guint i = 0; tries && i < tries->len; i++) {
        const Try *try = &g_array_index(tries, Try, i);
        g_array_append_vals(scored, (&(Scored){try->time_s, try->setting}), 1);
    }
    g_array_sort(scored, compare_doubles);
    double mean = 0;
    double squares = 0;
    for (guint begin = 0, end = 0; begin < scored->len; begin = end) {
        while (end < scored->len &&
               scored_at(scored, end)->score == scored_at(scored, begin)->score)
            end++;
        double score = -log((begin + end - 1) / 2.0 + 1);
        for (guint i = begin; i < end; i++)
            scored_at(scored, i)->score = score;
        mean += (end - begin) * score / scored->len;
        squares += (end - begin) * score * score / scored->len;
    }
    double deviation = sqrt(fmax(squares - mean * mean, 1e-9));
    for (guint i = 0; i < scored->len; i++)
        scored_at(scored, i)->score = (scored_at(scored, i)->score - mean) / deviation - OPTIMISM;
    return thinned(scored, most);
}

static void add_once(GArray *settings, GHashTable *seen, uint32_t setting)
{
    if (g_hash_table_add(seen, GUINT_TO_POINTER(setting)))
        g_array_append_val(settings, setting);
}

// The setting, and those that differ from it on one axis.
static void add_neighbours(const Lattice *lattice, uint32_t setting, GArray *settings,
                           GHashTable *seen)
{
    enum { FURTHEST = 16 };
    for (uint32_t axis = 0; axis < lattice->axis_count; axis++) {
        uint32_t places[MAX_AXES];
        lattice_places(lattice, setting, places);
        uint32_t end = MIN(places[axis] + FURTHEST + 1, lattice->lengths[axis]);
        for (places[axis] -= MIN(places[axis], FURTHEST); places[axis] < end; places[axis]++)
            if (lattice_allows(lattice, lattice_setting(lattice, places)))
                add_once(settings, seen, lattice_setting(lattice, places));
    }
}

// The observed settings, and then untried ones: all of them, or in a large space the neighbours of
// the best and a random share of the rest. A setting may be both taught and untried.
static GArray *settings_to_ask_about(const Experience *experience, const GArray *own,
                                     const GArray *taught)
{
    const Lattice *lattice = experience->lattice;
    const GArray *tries = experience->tries;
    const GArray *observed[] = {own, taught};
    GArray *settings = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (size_t kind = 0; kind < G_N_ELEMENTS(observed); kind++)
        for (guint i = 0; i < observed[kind]->len; i++)
            g_array_append_val(settings, scored_at(observed[kind], i)->setting);
    for (guint i = 0; i < tries->len; i++)
        g_hash_table_add(seen, GUINT_TO_POINTER(g_array_index(tries, Try, i).setting));
    for (size_t kind = 0; kind < G_N_ELEMENTS(observed); kind++)
        for (guint i = 0; i < MIN(observed[kind]->len, NEIGHBOURHOODS); i++)
            add_neighbours(lattice, scored_at(observed[kind], i)->setting, settings, seen);
    g_autoptr(GArray) drawn = lattice_draw(lattice, experience->seed ^ (uint64_t)tries->len << 32,
                                           MOST_CANDIDATES + tries->len);
    for (guint i = 0; i < drawn->len; i++)
        add_once(settings, seen, g_array_index(drawn, uint32_t, i));
    return settings;
}

static Belief belief_begin(Likeness likeness, GArray *settings, size_t own, size_t taught)
{
    const Lattice *lattice = likeness.lattice;
    size_t count = settings->len;
    Belief belief = {likeness,
                     settings,
                     own,
                     own + taught,
                     g_new(uint32_t, count * lattice->axis_count),
                     g_new0(float, count),
                     g_new(float, count),
                     g_ptr_array_new_with_free_func(g_free)};
    for (size_t i = 0; i < count; i++) {
        uint32_t places[MAX_AXES];
        lattice_places(lattice, g_array_index(settings, uint32_t, i), places);
        for (size_t axis = 0; axis < lattice->axis_count; axis++)
            belief.places[axis * count + i] = places[axis];
        belief.variances[i] = 1;
    }
    return belief;
}

static void belief_clear(Belief *belief)
{
    g_array_unref(belief->settings);
    g_free(belief->places);
    g_free(belief->means);
    g_free(belief->variances);
    g_ptr_array_unref(belief->factors);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Belief, belief_clear)

static bool is_taught(const Belief *belief, size_t at)
{
    return belief->taught_from <= at && at < belief->taught_to;
}

// How alike each setting is to the one at `at`, before anything is known.
static float *likeness_to(const Belief *belief, size_t at)
{
    const Lattice *lattice = belief->likeness.lattice;
    size_t count = belief->settings->len;
    float *likeness = g_new(float, count);
    for (size_t i = 0; i < count; i++)
        likeness[i] = is_taught(belief, i) == is_taught(belief, at) ? 1 : (float)TAUGHT_LIKENESS;
    for (uint32_t axis = 0; axis < lattice->axis_count; axis++) {
        const uint32_t *places = belief->places + axis * count;
        uint32_t length = lattice->lengths[axis];
        g_autofree float *by_place = g_new(float, length);
        for (uint32_t place = 0; place < length; place++)
            by_place[place] = (float)likeness_on_axis(&belief->likeness, axis, place, places[at]);
        for (size_t i = 0; i < count; i++)
            likeness[i] *= by_place[places[i]];
    }
    return likeness;
}

// One step of Cholesky's factorisation, for all the settings at once.
static void observe(Belief *belief, size_t at, double score)
{
    size_t count = belief->settings->len;
    float *restrict factor = likeness_to(belief, at);
    for (guint earlier = 0; earlier < belief->factors->len; earlier++) {
        const float *restrict other = belief->factors->pdata[earlier];
        float weight = other[at];
        for (size_t i = 0; i < count; i++)
            factor[i] -= weight * other[i];
    }
    float scale = (float)(1 / sqrt(fmax(belief->variances[at], 0) + belief->likeness.noise));
    float surprise = (float)(score - belief->means[at]) * scale;
    for (size_t i = 0; i < count; i++) {
        factor[i] *= scale;
        belief->means[i] += surprise * factor[i];
        belief->variances[i] -= factor[i] * factor[i];
    }
    g_ptr_array_add(belief->factors, factor);
}

static double promise_of(const Belief *belief, size_t at, double daring)
{
    return belief->means[at] +
           daring * belief->likeness.deviation * sqrt(fmax(belief->variances[at], 0));
}

// The likeness is fitted to the longer record.
static Belief belief_in(const Experience *experience)
{
    g_autoptr(GArray) own = scores_of(experience->tries, MOST_HELD);
    g_autoptr(GArray) taught = scores_of(experience->taught, MOST_TAUGHT);
    g_autoptr(GArray) fitted = thinned(own->len >= taught->len ? own : taught, MOST_FITTED);
    Belief belief =
        belief_begin(likeness_fit(experience->lattice, fitted),
                     settings_to_ask_about(experience, own, taught), own->len, taught->len);
    for (guint i = 0; i < own->len; i++)
        observe(&belief, i, scored_at(own, i)->score);
    for (guint i = 0; i < taught->len; i++)
        observe(&belief, own->len + i, scored_at(taught, i)->score);
    return belief;
}

// The axes on which the setting differs from the best try, which is the first.
static uint32_t moves_from_best(const Belief *belief, size_t at)
{
    size_t count = belief->settings->len;
    uint32_t moves = 0;
    for (size_t axis = 0; axis < belief->likeness.lattice->axis_count; axis++)
        moves += belief->places[axis * count + at] != belief->places[axis * count];
    return moves;
}

// A local choice takes the nearest settings that are left.
static size_t most_promising(const Belief *belief, const bool *is_taken, guint turn)
{
    bool is_local = turn % LOCAL_EVERY == LOCAL_EVERY - 1;
    size_t best = 0;
    uint32_t fewest = UINT32_MAX;
    double most = -INFINITY;
    for (size_t i = belief->taught_to; i < belief->settings->len; i++) {
        uint32_t moves = is_local ? moves_from_best(belief, i) : 0;
        double promise = promise_of(belief, i, darings[turn % G_N_ELEMENTS(darings)]);
        if (!is_taken[i] && (moves < fewest || (moves == fewest && promise > most))) {
            best = i;
            fewest = moves;
            most = promise;
        }
    }
    return best;
}

// A chosen setting is taken to be as good as expected, which steers the next ones away from it.
GArray *search_model_choose(const Experience *experience, uint32_t count)
{
    GArray *chosen = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    g_auto(Belief) belief = belief_in(experience);
    g_autofree bool *is_taken = g_new0(bool, belief.settings->len + 1);
    while (chosen->len < MIN(count, belief.settings->len - belief.taught_to)) {
        size_t best = most_promising(&belief, is_taken, chosen->len);
        is_taken[best] = true;
        g_array_append_val(chosen, g_array_index(belief.settings, uint32_t, best));
        observe(&belief, best, belief.means[best]);
    }
    return chosen;
}
