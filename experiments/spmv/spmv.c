void spmv(int rows, const int *starts, const int *columns, const double *values, const double *x,
          double *restrict y)
{
#pragma omp parallel for
    for (int row = 0; row < rows; row++) {
        double sum = 0;
        for (int at = starts[row]; at < starts[row + 1]; at++)
            sum += values[at] * x[columns[at]];
        y[row] = sum;
    }
}
