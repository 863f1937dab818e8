#include "spec/only.h"

#include <string.h>

#include "base/text.h"
#include "base/units.h"

// An id has its numbers written out.
static char *normal_part(char *part)
{
    double number = 0;
    const char *equals = strchr(g_strstrip(part), '=');
    if (equals && !parse_number(equals + 1, &number))
        return g_ascii_strdown(
            text_format("%.*s=%s", (int)(equals - part), part, label_exact(number).text), -1);
    return g_ascii_strdown(part, -1);
}

bool only_matches(const char *pattern, const char *id)
{
    g_autofree char *lower = g_ascii_strdown(id, -1);
    g_auto(GStrv) own = g_strsplit(lower, "/", -1);
    g_auto(GStrv) wanted = g_strsplit_set(pattern, "/,", -1);
    for (char **part = wanted; *part; part++) {
        g_autofree char *normal = normal_part(*part);
        bool found = !*normal;
        for (char **candidate = own; *candidate && !found; candidate++)
            found = g_pattern_match_simple(normal, *candidate);
        if (!found)
            return false;
    }
    return true;
}
