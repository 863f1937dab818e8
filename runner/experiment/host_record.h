// What a machine's earlier runs say of its drift.
#ifndef EXPERIMENT_HOST_RECORD_H
#define EXPERIMENT_HOST_RECORD_H

#include "store/archive.h"

// For the run in `folder`, from the finished runs beside it that began before it on its hardware.
// In results/NAME/, the other experiments' runs make up for too few of its own.
Drift host_record_drift(const char *folder, const Run *run);

// Gives a new run that, and its place after the runs beside it.
void host_record_apply(const char *folder, Archive beside, Run *run);

// Once it has been measured, its own rounds may show that the host is worse than was assumed.
bool host_record_revise(const char *folder, Run *run, GError **error);

#endif
