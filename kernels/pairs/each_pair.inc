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

static Real TYPED(std)(const Real *x, const Real *y, uint64_t n)
{
    Real sum = 0;
    Real squares = 0;
    for (uint64_t i = 0; i < n; i++) {
        Real term = x[i] * x[i] * y[i];
        sum += term;
        squares += term * term;
    }
    return sqrt(fmax(squares - sum * sum / (Real)n, (Real)0) / (Real)(n - 1));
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
                results[x * n + y] = TYPED(std)(rows + x * n, rows + y * n, n);
            else
                results[x * n + y] = TYPED(sum_diff)(rows + x * n, rows + y * n, n);
        }
}

#undef Real
#undef TYPED
