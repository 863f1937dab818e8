// The hardware and its measured ceilings, in words.
#ifndef PRESENT_MACHINE_FACTS_H
#define PRESENT_MACHINE_FACTS_H

#include "present/lines.h"
#include "record/machine.h"

// A GArray of Line: headings, and findings under them. What was not measured is left out.
GArray *machine_facts(const Machine *machine);

#endif
