// Whose code a process runs. In a duel two parties take turns, and share nothing but the machine.
#ifndef WORKLOAD_PARTY_H
#define WORKLOAD_PARTY_H

typedef enum { PARTY_PRESENT, PARTY_FORMER, PARTY_COUNT } Party;

// Tells a former party's modules where the copies of their libraries are.
#define KEPT_LIBRARIES_VARIABLE "GPUEXP_KEPT_LIBRARIES"

#endif
