// cmocka, after the headers that it needs.
#ifndef TESTS_UNIT_H
#define TESTS_UNIT_H

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#define TEST(name) static void name(__attribute__((unused)) void **state)

static inline void assert_near(double got, double want, double tolerance)
{
    if (!(fabs(got - want) <= tolerance))
        fail_msg("%.17g is not within %g of %.17g", got, tolerance, want);
}

// cmocka 2 warns of its own, and cmocka 1 lacks what replaces it.
#undef assert_in_range
#define assert_in_range(value, low, high)                                                    \
    do {                                                                                     \
        intmax_t got_ = (intmax_t)(value);                                                   \
        if (got_ < (intmax_t)(low) || got_ > (intmax_t)(high))                               \
            fail_msg("%jd is not from %jd to %jd", got_, (intmax_t)(low), (intmax_t)(high)); \
    } while (0)

static inline void assert_mentions(const char *text, const char *part)
{
    if (!text || !strstr(text, part))
        fail_msg("\"%s\" does not mention \"%s\"", text ? text : "(nothing)", part);
}

#endif
