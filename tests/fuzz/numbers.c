// What reads as a number or a duration is finite, and a whole number's label reads back the same.
#include <math.h>
#include <string.h>

#include "base/units.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    g_autofree char *text = g_strndup((const char *)bytes, length);
    double value = 0;
    double again = 0;
    size_t taken = 0;
    if (!scan_number(text, &value, &taken))
        g_assert(taken > 0 && taken <= strlen(text));
    if (!parse_duration(text, &value))
        g_assert(isfinite(value) && value >= 0);
    if (parse_number(text, &value))
        return 0;
    g_assert(isfinite(value));
    if (value == round(value))
        g_assert(!parse_number(label_exact(value).text, &again) && again == value);
    return 0;
}
