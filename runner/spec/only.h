// Choosing cases by the parts of their ids.
#ifndef SPEC_ONLY_H
#define SPEC_ONLY_H

#include <glib.h>
#include <stdbool.h>

// A pattern is parts of an id, joined by / or by commas: gpu/tuned,size=1Mi. `*` and `?` are wild.
// `parts` are a case's, from case_id_parts.
bool only_matches(const char *pattern, const GPtrArray *parts);

#endif
