// run.json: what was run, where, and how far it got.
#ifndef STORE_MANIFEST_H
#define STORE_MANIFEST_H

#include "base/error.h"
#include "record/run.h"

enum { RUN_FORMAT = 2 };

bool manifest_write(const char *folder, const Run *run, GError **error);
bool manifest_read(const char *folder, Run *run, GError **error);

json_t *manifest_timing_environment(void); // the variables that affect timing, as workers get them

// The part of it that describes a machine. The caller frees it.
char *manifest_machine_text(const Machine *machine);

#endif
