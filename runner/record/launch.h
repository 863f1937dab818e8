// A GPU case's block and grid, as the spec asked for them.
#ifndef RECORD_LAUNCH_H
#define RECORD_LAUNCH_H

#include "base/fields.h"

// Each is in one spelling, such as 32x8 or ceil(size/block), and NULL where the variant chooses.
typedef struct {
    const char *block, *grid;
} Launch;

extern const Codec launch_codec; // block=256/grid=8, as cases.csv has it

#endif
