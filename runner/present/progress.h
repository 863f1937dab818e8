// A bar with the time left on a terminal; plain lines in a log.
#ifndef PRESENT_PROGRESS_H
#define PRESENT_PROGRESS_H

#include <stdio.h>

#include "sweep/eta.h"

typedef struct {
    FILE *out; // NULL shows nothing
    bool on_terminal;
    uint32_t shown_batch;
    double shown_at_s;
} Progress;

Progress progress_begin(FILE *out);
void progress_show(const Eta *eta, void *context); // `context` is the Progress
void progress_end(Progress *progress);

#endif
