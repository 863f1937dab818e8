// The best rates that a machine was measured at. Plain C, for the device back ends to include.
#ifndef RECORD_CEILINGS_H
#define RECORD_CEILINGS_H

#include <math.h>

typedef enum { ARITHMETIC_NONE, ARITHMETIC_F32, ARITHMETIC_F64, ARITHMETIC_I64 } Arithmetic;

typedef struct {
    double read_bytes_per_s, write_bytes_per_s;
    double copy_bytes_per_s; // counts the bytes read and the bytes written
    // A multiply-add is two operations. Tensor cores are left out.
    double f32_ops_per_s, f64_ops_per_s, i64_ops_per_s;
} SideCeilings;

typedef struct {
    double upload_bytes_per_s, download_bytes_per_s;
} LinkCeilings;

// NaN where it was not measured.
typedef struct {
    SideCeilings cpu, gpu; // the CPU's are on all usable cores
    double one_thread_read_bytes_per_s;
    LinkCeilings pinned, pageable;
    double two_way_bytes_per_s; // pinned, up and down at once; both are counted
    double launch_s;            // an empty kernel, and the wait for it
} Ceilings;

static inline Ceilings no_ceilings(void)
{
    SideCeilings side = {NAN, NAN, NAN, NAN, NAN, NAN};
    LinkCeilings link = {NAN, NAN};
    Ceilings none = {side, side, NAN, link, link, NAN, NAN};
    return none;
}

#endif
