#ifndef TESTS_SCRIPTED_LOAD_H
#define TESTS_SCRIPTED_LOAD_H

#include <stdlib.h>

// What work of so many seconds takes under the host's load at this moment.
double load_on(double seconds);

// A variable of the environment, or "". Looking it up at each call would be much of a test's time.
static inline const char *scripted_setting(const char **kept, const char *name)
{
    if (!*kept)
        *kept = getenv(name) ? getenv(name) : "";
    return *kept;
}

#endif
