// The process that a case is measured in.
#ifndef RUNTIME_PROCESS_CHOICE_H
#define RUNTIME_PROCESS_CHOICE_H

#include "runtime/code.h"

// Cases with equal members share one.
typedef struct {
    const Launcher *launcher;
    const char *owner; // an isolated variant or the reference; or NULL
} Process;

Process code_process_of(const Code *code, const Case *item);
Process code_process_of_reference(const Code *code);

// Of one process that can load both the case's variant and the reference; NULL if any can.
const Launcher *code_launcher_of_both(const Code *code, const Case *item);

#endif
