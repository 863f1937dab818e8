#include "spec/language.h"

#include <glib.h>

#define AS_ENDINGS(name, endings, runtime) endings,
static const char *const endings[] = {EACH_LANGUAGE(AS_ENDINGS)};

int language_of(const char *path)
{
    for (int language = 0; language < LANGUAGE_COUNT; language++)
        if (g_regex_match_simple(endings[language], path, 0, 0))
            return language;
    return -1;
}
