// c (m x n) = a (m x k) times b (k x n), all row-major.
#ifndef GEMM_H
#define GEMM_H

#include "common/matrix.h"

enum { PARAM_TYPE, PARAM_M, PARAM_N, PARAM_K };
enum { BUFFER_A, BUFFER_B, BUFFER_C };

static inline uint32_t gemm_type(const gx_point *point)
{
    return point->param[PARAM_TYPE].i == 0 ? GX_F32 : GX_F64;
}

static inline MatrixProduct gemm_product(const gx_call *call)
{
    const gx_value *param = call->point->param;
    MatrixProduct product = {gemm_type(call->point), (int)param[PARAM_M].i, (int)param[PARAM_N].i,
                             (int)param[PARAM_K].i,  call->buf[BUFFER_A],   call->buf[BUFFER_B],
                             call->buf[BUFFER_C],    (int)param[PARAM_N].i, false};
    return product;
}

#ifndef __cplusplus
const char *gemm_check(const gx_call *got, const gx_call *want);
const char *gemm_plain_run(gx_call *call);
const char *gemm_tuned_run(gx_call *call);
#endif

#endif
