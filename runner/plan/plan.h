// A bound spec becomes a run's cases.
#ifndef PLAN_PLAN_H
#define PLAN_PLAN_H

#include "record/run.h"
#include "spec/spec.h"
#include "workload/worker.h"

// `worker` has loaded the spec's workload. Nothing is allocated or measured.
Run *plan_run(const Spec *spec, Worker *worker, const Cpu *cpu, GError **error);

#endif
