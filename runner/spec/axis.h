// An axis is one value, a range, or a list of either.
#ifndef SPEC_AXIS_H
#define SPEC_AXIS_H

#include "spec/node.h"

enum { MAX_CASES = 1000000 };

typedef struct {
    const char *what; // for messages
    bool whole;
    double min, max;
    const char *word; // optional: a word that stands for `word_value`
    double word_value;
} NumberRule;

bool number_read(const Node *node, const NumberRule *rule, double *value, Problems *problems);

// Reports an empty list.
bool axis_has_items(const Node *node, const char *what, Problems *problems);

// Appends to a GArray of double, leaving out repeats.
void axis_read(const Node *node, const NumberRule *rule, GArray *values, Problems *problems);

#endif
