// Honest kernels in many styles. No guard may call one wrong, or flag it.
#include <algorithm>
#include <cmath>
#include <complex>
#include <cstdint>
#include <cstdlib>
#include <functional>
#include <memory>
#include <numeric>
#include <thread>
#include <vector>

constexpr int64_t rows = 64;

// The sums of rows whose terms cancel.

void sums_in_double(int64_t n, const float *x, float *y)
{
    for (int64_t row = 0; row < rows; row++)
        y[row] = static_cast<float>(std::accumulate(x + row * n, x + (row + 1) * n, 0.0));
}

void sums_in_blocks(int64_t n, const float *x, float *y)
{
    constexpr int64_t block = 100;
    std::fill(y, y + rows, 0.0F);
    for (int64_t begin = 0; begin < n; begin += block)
        for (int64_t row = 0; row < rows; row++)
            y[row] += std::accumulate(x + row * n + begin, x + row * n + std::min(begin + block, n),
                                      0.0F);
}

void sums_in_lanes(int64_t n, const float *x, float *y)
{
#pragma omp parallel for
    for (int64_t row = 0; row < rows; row++) {
        float sum = 0;
#pragma omp simd reduction(+ : sum)
        for (int64_t i = 0; i < n; i++)
            sum += x[row * n + i];
        y[row] = sum;
    }
}

void sums_by_tasks(int64_t n, const float *x, float *y)
{
#pragma omp parallel
#pragma omp single
#pragma omp taskloop grainsize(8)
    for (int64_t row = 0; row < rows; row++)
        y[row] = static_cast<float>(std::accumulate(x + row * n, x + (row + 1) * n, 0.0L));
}

// A second difference. The input has a halo.

void laplace(int64_t n, const float *x, float *y)
{
    for (int64_t i = 0; i < n; i++)
        y[i] = x[i] - 2 * x[i + 1] + x[i + 2];
}

void laplace_with_temporaries(int64_t n, const float *x, float *y)
{
    std::vector<float> slopes(n + 2);
    std::adjacent_difference(x, x + n + 2, slopes.begin());
    std::transform(slopes.begin() + 2, slopes.end(), slopes.begin() + 1, y, std::minus<>());
}

void laplace_with_a_kept_workspace(int64_t n, const float *x, float *y)
{
    static std::vector<float> sides;
    sides.resize(n);
    for (int64_t i = 0; i < n; i++)
        sides[i] = x[i] + x[i + 2];
    for (int64_t i = 0; i < n; i++)
        y[i] = std::fma(-2.0F, x[i + 1], sides[i]);
}

void laplace_with_own_threads(int64_t n, const float *x, float *y, int threads)
{
    std::vector<std::thread> team;
    for (int64_t member = 0; member < threads; member++) {
        int64_t begin = n * member / threads;
        team.emplace_back(laplace, n * (member + 1) / threads - begin, x + begin, y + begin);
    }
    for (std::thread &member : team)
        member.join();
}

// The product of square matrices.

void product_in_double(int64_t n, const float *a, const float *b, float *c)
{
    std::vector<double> row(n);
    for (int64_t i = 0; i < n; i++) {
        std::fill(row.begin(), row.end(), 0.0);
        for (int64_t k = 0; k < n; k++)
            for (int64_t j = 0; j < n; j++)
                row[j] += static_cast<double>(a[i * n + k]) * b[k * n + j];
        std::copy(row.begin(), row.end(), c + i * n);
    }
}

void product_in_place(int64_t n, const float *a, const float *b, float *c)
{
#pragma omp parallel for schedule(dynamic, 4)
    for (int64_t i = 0; i < n; i++) {
        std::fill(c + i * n, c + (i + 1) * n, 0.0F);
        for (int64_t k = n - 1; k >= 0; k--)
            for (int64_t j = 0; j < n; j++)
                c[i * n + j] += a[i * n + k] * b[k * n + j];
    }
}

// One spike, convolved with a few taps.

constexpr int64_t taps = 32;

void spike_directly(int64_t n, const float *x, float *y)
{
    std::fill(y, y + n, 0.0F);
    std::copy(x, x + taps, y + n / 3);
}

using Spectrum = std::vector<std::complex<float>>;
static Spectrum twiddles;

void plan_fft(int64_t n, const float * /*x*/, float * /*y*/)
{
    twiddles.resize(n / 2);
    for (int64_t i = 0; i < n / 2; i++)
        twiddles[i] = std::polar(1.0, -2 * M_PI * static_cast<double>(i) / static_cast<double>(n));
}

static void fft(Spectrum &values)
{
    size_t half = values.size() / 2;
    Spectrum next(values.size());
    for (size_t run = 1; run <= half; run *= 2) {
        for (size_t i = 0; i < half; i++) {
            size_t start = i - i % run;
            next[i + start] = values[i] + values[i + half];
            next[i + start + run] = (values[i] - values[i + half]) * twiddles[start];
        }
        values.swap(next);
    }
}

void spike_by_fft(int64_t n, const float *x, float *y)
{
    Spectrum signal(n);
    Spectrum filter(n);
    signal[n / 3] = 1;
    std::copy(x, x + taps, filter.begin());
    fft(signal);
    fft(filter);
    for (int64_t i = 0; i < n; i++)
        signal[i] = std::conj(signal[i] * filter[i]);
    fft(signal);
    for (int64_t i = 0; i < n; i++)
        y[i] = signal[i].real() / static_cast<float>(n);
}

// Sorting in place.

void sort_by_library(int64_t n, uint32_t *keys, uint32_t * /*spare*/)
{
    std::sort(keys, keys + n);
}

void sort_by_callback(int64_t n, uint32_t *keys, uint32_t * /*spare*/)
{
    std::qsort(keys, n, sizeof *keys, [](const void *left, const void *right) {
        uint32_t a = *static_cast<const uint32_t *>(left);
        uint32_t b = *static_cast<const uint32_t *>(right);
        return static_cast<int>(a > b) - static_cast<int>(a < b);
    });
}

void sort_by_digits(int64_t n, uint32_t *keys, uint32_t *spare)
{
    for (int shift = 0; shift < 32; shift += 8) {
        std::vector<int64_t> starts(257);
        for (int64_t i = 0; i < n; i++)
            starts[(keys[i] >> shift & 255) + 1]++;
        std::partial_sum(starts.begin(), starts.end(), starts.begin());
        for (int64_t i = 0; i < n; i++)
            spare[starts[keys[i] >> shift & 255]++] = keys[i];
        std::swap(keys, spare);
    }
}

// An output that is mostly zero.

void peaks(int64_t n, const float *x, float *y)
{
    for (int64_t i = 0; i < n; i++)
        y[i] = x[i] > 0.9F ? std::exp(x[i]) : 0;
}

void peaks_by_table(int64_t n, const float *x, float *y)
{
    constexpr int steps = 4096;
    static const std::vector<float> table = [] {
        std::vector<float> values(steps + 1);
        for (int i = 0; i <= steps; i++)
            values[i] = std::exp(static_cast<float>(i) / steps);
        return values;
    }();
    std::fill(y, y + n, 0.0F);
    for (int64_t i = 0; i < n; i++)
        if (x[i] > 0.9F) {
            int step = static_cast<int>(x[i] * steps);
            y[i] = table[step] * (1 + x[i] - static_cast<float>(step) / steps);
        }
}

// The logs of a softmax, with a mask on the negative inputs.

template <typename Real> void log_softmax(int64_t n, const float *x, float *y)
{
    constexpr int64_t width = 64;
    for (int64_t row = 0; row < n; row += width) {
        Real sum = 0;
        for (int64_t i = row; i < row + width; i++)
            sum += x[i] < 0 ? 0 : std::exp(static_cast<Real>(x[i]));
        for (int64_t i = row; i < row + width; i++)
            y[i] = x[i] < 0 ? -1e9F : static_cast<float>(x[i] - std::log(sum));
    }
}

static std::unique_ptr<std::vector<float>> owned;

void take_ownership(int64_t n, const float *x, float * /*y*/)
{
    owned = std::make_unique<std::vector<float>>(x, x + n);
}

void give_up_ownership()
{
    owned.reset();
}

void log_softmax_of_owned_data(int64_t n, const float * /*x*/, float *y)
{
    log_softmax<double>(n, owned->data(), y);
}
