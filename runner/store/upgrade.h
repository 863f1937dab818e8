// What the folders of formats 1 and 2 left unsaid, or said only in words.
#ifndef STORE_UPGRADE_H
#define STORE_UPGRADE_H

#include "record/run.h"

// These change nothing in a record that says it all.
void upgrade_case(const Run *run, Case *item);
void upgrade_round(Round *round);

// Makes a spec's fingerprint as the release that stored `stored` would have made it, where the spec
// leaves a key that is new, or has a new default, at that default.
void upgrade_fingerprint(const json_t *stored, json_t *now);

#endif
