#include "device/sysfs.h"

#include <glib.h>
#include <math.h>
#include <string.h>

char *sysfs_text(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    char *content = NULL;
    return g_file_get_contents(path, &content, NULL, NULL) ? content : g_strdup("");
}

char *sysfs_value(const char *folder, const char *name, const char *key)
{
    g_autofree char *content = sysfs_text(folder, name);
    g_auto(GStrv) lines = g_strsplit(content, "\n", -1);
    for (char **line = lines; *line; line++)
        if (g_str_has_prefix(*line, key)) {
            const char *rest = *line + strlen(key);
            return g_strchomp(g_strdup(rest + strspn(rest, " \t:")));
        }
    return NULL;
}

double sysfs_number(const char *folder, const char *name, const char *key)
{
    g_autofree char *value = sysfs_value(folder, name, key);
    return value && g_ascii_isdigit(*value) ? g_ascii_strtod(value, NULL) : NAN;
}
