#include "runtime/reference_choice.h"

static bool replaces_default(const Code *code, const OwnVariant *variant)
{
    const OpenRuntime *open = runtime_of(&code->runtimes, variant);
    return open->runtime->replaces_default && open->runtime->replaces_default(open->state, variant);
}

// The first variant gives the outputs, unless it is interpreted and lacks a package. Then only its
// own cases are skipped, and the next gives them. One that may have been given the size by mistake
// also gives way, to another of its side.
const OwnVariant *giver_of_outputs(const Code *code)
{
    const Spec *spec = code->spec;
    const OwnVariant *first = spec->helpers[PURPOSE_REFERENCE];
    const OwnVariant *doubtful = NULL;
    for (guint i = 0; !spec->helpers[PURPOSE_REFERENCE] && i < spec->own_variants->len; i++) {
        const OwnVariant *variant = spec->own_variants->pdata[i];
        if (variant->purpose != PURPOSE_TIMED || (doubtful && doubtful->device != variant->device))
            continue;
        first = first ? first : variant;
        if (language_is_interpreted(variant->language) && code_lacks_for(code, variant))
            continue;
        if (!replaces_default(code, variant))
            return variant;
        doubtful = doubtful ? doubtful : variant;
    }
    return doubtful ? doubtful : first;
}

const OwnVariant *reference_of(const Code *code)
{
    const Spec *spec = code->spec;
    return spec->helpers[PURPOSE_CHECK] || !declared_needs_reference(&spec->declared)
               ? NULL
               : giver_of_outputs(code);
}

// Whichever case is measured first, the helpers get the knobs of the first that was planned: of
// the reference's own cases if it has any, since its other settings may not compile.
const Point *reference_point(const Code *code, const Run *run, size_t index)
{
    size_t first = run_first_of_problem(run, index);
    for (size_t i = first, end = run_end_of_problem(run, index); code->reference && i < end; i++)
        if (!run_case(run, i)->skip.cause &&
            code_variant_of(code, run_case(run, i)) == code->reference)
            return &run_case(run, i)->point;
    while (first < index && run_case(run, first)->skip.cause)
        first++;
    return &run_case(run, first)->point;
}
