// cpu/plain for one type. It takes Real and TYPED(name), and undefines them.

static Real TYPED(sum_diff)(const Real *x, const Real *y, uint64_t n)
{
    Real sum_x = 0;
    Real sum_y = 0;
    for (uint64_t i = 0; i < n; i++) {
        sum_x += x[i];
        sum_y += y[i];
    }
    return sum_x - sum_y;
}

static Real TYPED(std)(const gx_point *point, const Real *rows, uint64_t x_row, uint64_t y_row)
{
    uint64_t n = point->size;
    const Real *x = rows + x_row * n;
    const Real *y = rows + y_row * n;
    Real sum = 0;
    Real squares = 0;
    for (uint64_t i = 0; i < n; i++) {
        Real term = x[i] * x[i] * y[i];
        sum += term;
        squares += term * term;
    }
    Real kept = squares - sum * sum / (Real)n;
    if (kept < (Real)PAIRS_LEAST_KEPT * squares)
        return (Real)pairs_careful_std(rows, pairs_type(point), n, x_row, y_row);
    return sqrt(kept / (Real)(n - 1));
}

static void TYPED(each_pair)(const gx_point *point, const Real *rows, Real *results)
{
    uint64_t n = point->size;
    bool is_std = pairs_is_std(point);
    for (uint64_t x = 0; x < n; x++)
        for (uint64_t y = 0; y < n; y++) {
            if (x == y)
                results[x * n + y] = 0;
            else if (is_std)
                results[x * n + y] = TYPED(std)(point, rows, x, y);
            else
                results[x * n + y] = TYPED(sum_diff)(rows + x * n, rows + y * n, n);
        }
}

#undef Real
#undef TYPED
