// Memory straight from the system.
#ifndef MEASURE_PAGES_H
#define MEASURE_PAGES_H

#include <stdint.h>

// Fresh pages, huge where the system allows. NULL if there are none.
char *pages_map(uint64_t bytes);
void pages_unmap(char *memory, uint64_t bytes);

// Moves them to a memory node, where later ones then go too. NO_NODE leaves them as they are.
void pages_place(char *memory, uint64_t bytes, int node);

#endif
