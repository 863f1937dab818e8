// Who is still in a race. A point of a curve is the best of several cases against the best of
// several more, so giving it a round means giving one to each case that may yet be either.
// All of this needs the proposal's analysis.
#ifndef SWEEP_RIVALS_H
#define SWEEP_RIVALS_H

#include "sweep/proposal.h"

enum { FEWEST_ROUNDS = 2 };      // derived: the least that give an interval
enum { MOST_RACED_ROUNDS = 10 }; // fitted on seeds 1 to 400 of test_coverage.py

#define FAR_BEHIND 10.0 // times its baseline's time: a loss that no noise can have made; a guess

// A run that will be judged, or that asks for a precision, needs every case's interval.
static inline bool race_may_drop(const Run *run)
{
    return run->is_race && !run->is_judged && run->precision == 0;
}

// Whether a CPU case was seen to use only one core, whatever its count of threads.
bool rival_works_on_one_core(const Run *run, size_t index);
// Whether the point and its baseline are such cases of one variant, so that no round can part them.
bool rival_is_twin_of_baseline(const Run *run, const CurvePoint *point);

// A GArray of size_t: those of the point's own cases that are not clearly beaten.
GArray *rivals_at(const Proposal *proposal, const Curve *curve, const CurvePoint *point);
// The same among the candidates for a case's baseline. It may be empty.
GArray *rivals_for_baseline(const Proposal *proposal, size_t index, Grouping grouping);

// The full rounds that the point's winner has had beside its baseline's.
uint32_t rivals_rounds_together(const Proposal *proposal, const CurvePoint *point,
                                Grouping grouping);

// Gives each wanted case's baseline the same batches.
void rivals_keep_paired(Proposal *proposal);

#endif
