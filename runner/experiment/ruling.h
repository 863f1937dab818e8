// From run folders to their dispatch rules.
#ifndef EXPERIMENT_RULING_H
#define EXPERIMENT_RULING_H

#include "present/rulebook.h"

typedef char *RuleWriter(const Rulebook *book);

// `mode` may be NULL if the runs have only one. The caller frees the text.
char *ruling_write(char *const *folders, const char *mode, RuleWriter *write, GError **error);

#endif
