#include "record/energy.h"

#include "gpuexp.h"

const Field counters_fields[] = {
    FIELD(Counters, is_asked, FIELD_U32),
    FIELD_AS("cpu_idle_w", Counters, idle_w[GX_CPU], FIELD_REAL),
    FIELD_AS("gpu_idle_w", Counters, idle_w[GX_GPU], FIELD_REAL),
    FIELD_AS("cpu_problem", Counters, problems[GX_CPU], FIELD_TEXT),
    FIELD_AS("gpu_problem", Counters, problems[GX_GPU], FIELD_TEXT),
    FIELD(Counters, cpu_has_memory, FIELD_U32),
    {0},
};
