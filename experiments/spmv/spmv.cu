// `lanes` neighbouring threads share a row, so that long rows are read in whole cache lines.
template <int lanes>
__global__ void spmv(int rows, const int *__restrict__ starts, const int *__restrict__ columns,
                     const double *__restrict__ values, const double *__restrict__ x, double *y)
{
    size_t thread = static_cast<size_t>(blockIdx.x) * blockDim.x + threadIdx.x;
    size_t row = thread / lanes;
    if (row >= rows)
        return;
    double sum = 0;
    for (int at = starts[row] + thread % lanes; at < starts[row + 1]; at += lanes)
        sum += values[at] * x[columns[at]];
    for (int apart = lanes / 2; apart > 0; apart /= 2)
        sum += __shfl_down_sync(~0U, sum, apart);
    if (thread % lanes == 0)
        y[row] = sum;
}
