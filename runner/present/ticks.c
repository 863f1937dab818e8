#include "present/ticks.h"

#include <math.h>

#include "base/text.h"
#include "base/units.h"

enum { MAX_SIZE_TICKS = 7, MAX_SPEEDUP_TICKS = 9 };

static const double multiples[] = {1, 2, 5};

static const char *add_tick(const char *list, const char *label, double position)
{
    return text_add_word(list, ", ", text_format("'%s' %s", label, label_exact(position).text));
}

// Strides that land on each of Ki, Mi and Gi, or k, M and G.
static int size_stride(double powers, bool binary)
{
    static const int strides[2][5] = {{1, 3, 6, 6, 6}, {1, 2, 5, 10, 20}};
    size_t i = 0;
    while (i < 4 && powers / strides[binary][i] >= MAX_SIZE_TICKS)
        i++;
    return strides[binary][i];
}

Ticks ticks_for_sizes(double smallest, double largest, bool binary)
{
    double margin = pow(largest / smallest, 0.03);
    Ticks ticks = {smallest / margin, largest * margin, NULL};
    double base = binary ? 2 : 10;
    int stride = size_stride(log(largest / smallest) / log(base), binary);
    size_t each_power = !binary && largest / smallest <= 200 ? G_N_ELEMENTS(multiples) : 1;
    int count = 0;
    for (int power = 0; pow(base, power) <= ticks.high; power += stride)
        for (size_t i = 0; i < each_power; i++) {
            double size = multiples[i] * pow(base, power);
            if (size < ticks.low || size > ticks.high)
                continue;
            ticks.list = add_tick(ticks.list, label_count((uint64_t)size).text, size);
            count++;
        }
    if (count < 2)
        ticks.list = add_tick(add_tick(NULL, label_count((uint64_t)smallest).text, smallest),
                              label_count((uint64_t)largest).text, largest);
    return ticks;
}

Ticks ticks_for_speedups(double lowest, double highest)
{
    lowest = fmin(lowest, 0.5);
    highest = fmax(highest, 2);
    double margin = pow(highest / lowest, 0.06);
    Ticks ticks = {lowest / margin, highest * margin, NULL};
    double decades = log10(ticks.high / ticks.low);
    size_t each_decade = 3 * decades <= MAX_SPEEDUP_TICKS ? 3 : 1;
    int stride = (int)ceil(decades / MAX_SPEEDUP_TICKS);
    for (int power = (int)floor(log10(ticks.low)); power <= log10(ticks.high); power++)
        for (size_t i = 0; power % stride == 0 && i < each_decade; i++) {
            double speedup = multiples[i] * pow(10, power);
            if (speedup >= ticks.low && speedup <= ticks.high)
                ticks.list =
                    add_tick(ticks.list, text_format("%s×", label_exact(speedup).text), speedup);
        }
    return ticks;
}
