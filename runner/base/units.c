#include "base/units.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"

static size_t scan_digits(const char *text)
{
    size_t length = 0;
    while (g_ascii_isdigit(text[length]) ||
           (length > 0 && text[length] == '_' && g_ascii_isdigit(text[length + 1])))
        length++;
    return length;
}

static const char *scan_decimal(const char *text, double *value, size_t *length)
{
    size_t end = scan_digits(text);
    if (end > 1 && text[0] == '0')
        return "it has a leading zero. Drop the zero; or, if a comma split one number in two, "
               "write it as 1000 or 1_000";
    if (text[end] == '.' && (end > 0 || g_ascii_isdigit(text[1])))
        end += 1 + scan_digits(text + end + 1);
    if (end == 0)
        return "it is not a number such as 4096, 1e9, 64k, 1Mi or 2^20";
    if (g_ascii_tolower(text[end]) == 'e') {
        size_t sign = text[end + 1] == '+' || text[end + 1] == '-';
        size_t digits = scan_digits(text + end + 1 + sign);
        end += digits ? 1 + sign + digits : 0;
    }
    g_autoptr(GString) digits = g_string_new_len(text, (gssize)end);
    g_string_replace(digits, "_", "", 0);
    *value = g_ascii_strtod(digits->str, NULL);
    *length = end;
    return NULL;
}

static const char *scan_suffix(const char *text, double *factor, size_t *length)
{
    static const char *const suffixes[] = {"k", "M", "G", "T", "Ki", "Mi", "Gi", "Ti", NULL};
    size_t start = strspn(text, " ");
    size_t end = start;
    while (g_ascii_isalpha(text[end]))
        end++;
    *factor = 1;
    *length = 0;
    if (end == start)
        return NULL;
    g_autofree char *suffix = g_strndup(text + start, end - start);
    int index = name_index(suffixes, suffix);
    if (index < 0 && g_ascii_tolower(text[end - 1]) == 'b')
        return "sizes count items, not bytes; write 64M or 64Mi, with no B";
    if (index < 0)
        return "a number may end in k, M, G or T (powers of 1000), or Ki, Mi, Gi or Ti (of 1024)";
    *factor = pow(index < 4 ? 1000 : 1024, index % 4 + 1);
    *length = end;
    return NULL;
}

const char *scan_number(const char *text, double *value, size_t *length)
{
    double factor = 1;
    size_t taken = 0;
    const char *problem = scan_decimal(text, value, length);
    if (!problem)
        problem = scan_suffix(text + *length, &factor, &taken);
    if (problem)
        return problem;
    *length += taken;
    *value *= factor;
    // 1.001k is a whole number, though the product of the two doubles is not.
    if (factor > 1 && fabs(*value - round(*value)) <= 2 * DBL_EPSILON * *value)
        *value = round(*value);
    const char *rest = text + *length + strspn(text + *length, " ");
    if (g_str_has_prefix(rest, "<<")) {
        double shift = 0;
        rest += 2 + strspn(rest + 2, " ");
        problem = scan_decimal(rest, &shift, &taken);
        *value *= exp2(shift);
        *length = (size_t)(rest - text) + taken;
    }
    return problem;
}

const char *parse_number(const char *text, double *value)
{
    size_t length = 0;
    double sign = *text == '-' ? -1 : 1;
    text += *text == '-' || *text == '+';
    const char *problem = scan_number(text, value, &length);
    if (problem)
        return problem;
    text += length + strspn(text + length, " ");
    if (*text == '^') {
        double exponent = 0;
        text += 1 + strspn(text + 1, " ");
        problem = scan_decimal(text, &exponent, &length);
        if (problem)
            return problem;
        *value = pow(*value, exponent);
        text += length;
    }
    *value = *value * sign + 0.0;
    if (*text == ',')
        return "it has a comma. Write a number as 1000 or 1.5, and a list as [1, 2]";
    if (*text)
        return "it is not one number. Write a list as [1, 2], and a range as {from: 1, to: 8}";
    return isfinite(*value) ? NULL : "it is too large";
}

const char *parse_duration(const char *text, double *seconds)
{
    static const char *const units[] = {"ns", "us", "µs", "μs", "ms", "s", "m", "min", "h", NULL};
    static const double unit_s[] = {1e-9, 1e-6, 1e-6, 1e-6, 1e-3, 1, 60, 60, 3600};
    size_t length = 0;
    int unit = -1;
    if (!scan_decimal(text, seconds, &length) && isfinite(*seconds))
        unit = name_index(units, text + length + strspn(text + length, " "));
    if (unit < 0)
        return "a duration is a number with a unit, such as 50ms, 60s or 2m";
    *seconds *= unit_s[unit];
    return isfinite(*seconds) ? NULL : "it is too large";
}

bool parse_percentage(const char *text, double *fraction)
{
    g_autofree char *number = g_strstrip(g_strdup(text));
    bool has_sign = g_str_has_suffix(number, "%");
    number[strlen(number) - has_sign] = '\0';
    if (!has_sign || parse_number(g_strstrip(number), fraction))
        return false;
    *fraction /= 100;
    return true;
}

Label label_exact(double value)
{
    Label label;
    g_ascii_formatd(label.text, sizeof label.text, value == round(value) ? "%.17g" : "%.15g",
                    value);
    return label;
}

Label label_count(uint64_t count)
{
    static const char *const suffixes[2][5] = {{"", "k", "M", "G", "T"},
                                               {"", "Ki", "Mi", "Gi", "Ti"}};
    uint64_t mantissa[2] = {count, count};
    size_t power[2] = {0, 0};
    for (size_t binary = 0; binary < 2; binary++) {
        uint64_t base = binary ? 1024 : 1000;
        for (; count && mantissa[binary] % base == 0 && power[binary] < 4; power[binary]++)
            mantissa[binary] /= base;
    }
    size_t shorter = mantissa[1] < mantissa[0] && (power[0] == 0 || power[1] > power[0]);
    Label label;
    snprintf(label.text, sizeof label.text, "%" PRIu64 "%s", mantissa[shorter],
             suffixes[shorter][power[shorter]]);
    return label;
}

Label label_rounded(double value)
{
    Label label;
    g_ascii_formatd(label.text, sizeof label.text, "%.2e", value);
    double rounded = g_ascii_strtod(label.text, NULL);
    const char *format = rounded >= 1e9 ? "%.3g" : rounded >= 100 ? "%.0f" : "%#.3g";
    g_ascii_formatd(label.text, sizeof label.text, format, rounded);
    return label;
}

static Label label_scaled(double value, double base, const char *const *units)
{
    for (; value >= 999.5 && units[1]; units++)
        value /= base;
    Label label = label_rounded(value);
    g_strlcat(label.text, *units, sizeof label.text);
    return label;
}

Label label_about(double count)
{
    static const char *const units[] = {"k", "M", "G", "T", NULL};
    return count < 999.5 ? label_exact(round(count)) : label_scaled(count / 1000, 1000, units);
}

Label label_seconds(double seconds)
{
    static const char *const units[] = {" ns", " µs", " ms", " s", NULL};
    return label_scaled(seconds * 1e9, 1000, units);
}

Label label_joules(double joules)
{
    static const char *const units[] = {" nJ", " µJ", " mJ", " J", " kJ", NULL};
    return label_scaled(joules * 1e9, 1000, units);
}

Label label_bytes(double bytes)
{
    static const char *const units[] = {" KiB", " MiB", " GiB", " TiB", " PiB", NULL};
    if (bytes >= 1000)
        return label_scaled(bytes / 1024, 1024, units);
    Label label = label_exact(bytes);
    g_strlcat(label.text, " B", sizeof label.text);
    return label;
}
