// One call to OpenBLAS, which shares the work among its own threads, as it does under NumPy.
#include "common/openblas.h"
#include "gemm.h"

const char *gemm_tuned_run(gx_call *call)
{
    MatrixProduct product = gemm_product(call);
    openblas_threaded_multiply(call, &product);
    return NULL;
}
