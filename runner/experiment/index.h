// One page for a folder of experiments.
#ifndef EXPERIMENT_INDEX_H
#define EXPERIMENT_INDEX_H

#include "base/error.h"

// Whether it is no run itself, but has runs in it or in its folders.
bool index_suits(const char *folder);

bool index_write(const char *folder, GError **error); // its index.html; the runs stay as they are

#endif
