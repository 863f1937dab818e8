// The user's own code in one experiment, whatever its language. Planning evaluates its expressions
// and tells the runtimes what its cases need. Once they have built it, code_bind tells a worker
// what to load and call.
#ifndef RUNTIME_OWN_CODE_H
#define RUNTIME_OWN_CODE_H

#include "runtime/code.h"

Code *code_new(const Spec *spec);
void code_free(Code *code);

// Lets planning import and run interpreted code.
bool code_start_runtimes(Code *code, const Cpu *cpu, GError **error);

// Adds the buffers of a workload that has no args. Sets `skip` if the point must be skipped.
bool code_find_buffers(Code *code, const Point *point, const double *values, Binding *binding,
                       Skip *skip, Problems *problems, GError **error);

// A built-in workload's buffers are known only to the worker that has shaped the point.
void code_note_buffers(Code *code, const Point *point, const Binding *shaped);

// Checks the case's values, and notes what it needs built. Gives NULL, or why the case must be
// skipped.
// Where there are knobs, cases that would run the same code in the same way get one `identity`.
const char *code_plan_case(Code *code, const Case *item, const char **identity, Problems *problems);

// Once the code is built, takes the automatic grid from each case whose module chooses its own.
void code_leave_grids(Code *code, Run *run);

// Once the code is built, skips each case whose setting did not compile.
void code_skip_unbuilt(Code *code, Run *run);

// Builds, side by side, the modules that are still lacking for the cases whose `rounds` are above
// zero. code_bind would build them one at a time.
bool code_build_for(Code *code, Run *run, const uint32_t *rounds, GError **error);

// Equal for the points at which a variant is given the same values.
const char *code_identity_at(Code *code, const OwnVariant *variant, const Point *point);

// A case that `only` leaves out may still lend its launch to a GPU reference.
void code_note_unchosen(Code *code, const Case *item, Problems *problems);

// For the case at `index`, and the workload's own functions. Sets `problem` to NULL, or to why the
// case must be skipped. An error is no fault of the case's.
bool code_bind(Code *code, const Run *run, size_t index, Binding *binding, const char **problem,
               GError **error);

// Before each visit. Sets `process` to the one that runs `inputs` and `check`, if there is one.
bool code_start_helper(const Code *code, const Child **process, GError **error);

// Takes the modules of a stored run, whose spec this is.
bool code_reopen(Code *code, const char *run_folder, const Machine *machine, GError **error);

// The inputs of a point that are no arrays, by name; or NULL. The caller frees them.
json_t *code_scalars_at(Code *code, const Point *point);

// Whether the variant is the user's or a plug-in's, and so gets every guard.
bool code_is_foreign(const Code *code, const Case *item);

#endif
