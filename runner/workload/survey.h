// What planning learns about a case from the workload, with nothing allocated.
#ifndef WORKLOAD_SURVEY_H
#define WORKLOAD_SURVEY_H

#include "record/case.h"

typedef struct {
    Case item; // with its parameters resolved, its work, its launch, and any reason to skip it
    uint64_t block_bytes, reference_bytes, scratch_bytes;
    uint64_t pinned_copy_bytes;
    bool wants_buffers; // of a point, for the user's own variants
} Survey;

static inline const Field *survey_fields(void)
{
    static const Field fields[] = {
        FIELD(Survey, block_bytes, FIELD_U64),
        FIELD(Survey, reference_bytes, FIELD_U64),
        FIELD(Survey, scratch_bytes, FIELD_U64),
        FIELD(Survey, pinned_copy_bytes, FIELD_U64),
        {0},
    };
    return fields;
}

#endif
