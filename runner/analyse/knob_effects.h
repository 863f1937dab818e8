// Which knobs matter, by a search's tries. The logarithm of a time is taken to be a sum, with a
// term for each knob's value. That allows for a search having tried good values together.
#ifndef ANALYSE_KNOB_EFFECTS_H
#define ANALYSE_KNOB_EFFECTS_H

#include "analyse/searches.h"
#include "record/setting.h"

typedef struct {
    double factor; // the time with its worst value over that with its best, by the fit
    Setting setting;
    bool is_clear;
} KnobEffect;

// A GArray of KnobEffect, the largest first, for the settings that differ among the timed tries.
// It is empty if there are too few of those to tell.
GArray *knob_effects(const Run *run, const Search *search);

#endif
