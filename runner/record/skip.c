#include "record/skip.h"

const char *const skip_cause_names[] = {
    "",          "no-gpu",        "max-size", "declined", "launch", "memory", "unbuildable",
    "predicted", "after-timeout", "other",    NULL};

void skip_for(Skip *skip, SkipCause cause, const char *reason)
{
    if (reason && !skip->cause)
        *skip = (Skip){cause, reason};
}
