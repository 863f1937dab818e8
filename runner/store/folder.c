#include "store/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static bool cannot_create(const char *path, GError **error)
{
    return FAIL(error, EXIT_ENVIRONMENT, "cannot create %s: %s", path, g_strerror(errno));
}

// Of two runs given one empty folder, only one can create its first file.
static bool claim_named(const char *path, GError **error)
{
    if (g_mkdir_with_parents(path, 0777) != 0)
        return cannot_create(path, error);
    g_autoptr(GDir) listing = g_dir_open(path, 0, NULL);
    g_autofree char *first_file = g_build_filename(path, "spec.yaml", NULL);
    bool is_taken = listing && g_dir_read_name(listing);
    int fd = is_taken ? -1 : open(first_file, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (fd >= 0)
        return close(fd) == 0 || cannot_create(first_file, error);
    if (is_taken || errno == EEXIST)
        return FAIL(error, EXIT_BAD_INPUT,
                    "%s is not empty, and a run never overwrites; name a new folder", path);
    return cannot_create(first_file, error);
}

static char *create_dated(const char *experiment, GError **error)
{
    g_autofree char *parent = g_build_filename("results", experiment, NULL);
    if (g_mkdir_with_parents(parent, 0777) != 0) {
        cannot_create(parent, error);
        return NULL;
    }
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *time = g_date_time_format(now, "%Y-%m-%dT%H-%M-%SZ");
    for (unsigned attempt = 1;; attempt++) {
        g_autofree char *path = attempt == 1 ? g_strdup_printf("%s/%s", parent, time)
                                             : g_strdup_printf("%s/%s-%02u", parent, time, attempt);
        if (mkdir(path, 0777) == 0)
            return g_steal_pointer(&path);
        if (errno != EEXIST) {
            cannot_create(path, error);
            return NULL;
        }
    }
}

char *folder_create(const char *named, const char *experiment, GError **error)
{
    if (!named)
        return create_dated(experiment, error);
    return claim_named(named, error) ? g_strdup(named) : NULL;
}

bool folder_mark_latest(const char *folder, GError **error)
{
    g_autofree char *parent = g_path_get_dirname(folder);
    g_autofree char *name = g_path_get_basename(folder);
    g_autofree char *link = g_build_filename(parent, "latest", NULL);
    g_autofree char *draft = g_strdup_printf("%s/.latest-%s", parent, name);
    if (symlink(name, draft) == 0 && rename(draft, link) == 0)
        return true;
    cannot_create(link, error);
    unlink(draft);
    return false;
}
