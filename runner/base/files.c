#include "base/files.h"

#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"

static const char *stand_in;

void program_is(const char *path)
{
    stand_in = text_keep(path);
}

char *program_file(const char *relative)
{
    g_autofree char *program =
        stand_in ? g_strdup(stand_in) : g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = g_path_get_dirname(program ? program : ".");
    return g_build_filename(folder, relative, NULL);
}

bool file_replace(const char *folder, const char *name, const char *content, GError **error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autoptr(GError) cause = NULL;
    return g_file_set_contents(path, content, -1, &cause) ||
           FAIL(error, EXIT_ENVIRONMENT, "%s", cause->message);
}

bool file_append(const char *folder, const char *name, const GString *content, GError **error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    FILE *file = fopen(path, "ae");
    bool written = file && setvbuf(file, NULL, _IONBF, 0) == 0 &&
                   fwrite(content->str, 1, content->len, file) == content->len;
    if (file && fclose(file) != 0)
        written = false;
    return written || FAIL(error, EXIT_ENVIRONMENT, "cannot write %s: %s", path, g_strerror(errno));
}

bool is_folder_name(const char *name)
{
    enum { MAX_NAME_BYTES = 200 };
    return !strchr(name, '/') && strspn(name, ".") < strlen(name) &&
           strlen(name) <= MAX_NAME_BYTES && strcmp(name, text_one_line(name)) == 0;
}

bool path_is_utf8(const char *path)
{
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    return g_utf8_validate(absolute, -1, NULL);
}

bool folder_make(const char *path, GError **error)
{
    return g_mkdir_with_parents(path, 0777) == 0 ||
           FAIL(error, EXIT_ENVIRONMENT, "cannot create %s: %s", path, g_strerror(errno));
}

bool file_copy(const char *from, const char *to, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(to);
    g_autofree char *content = NULL;
    g_autoptr(GError) cause = NULL;
    gsize length = 0;
    if (!folder_make(folder, error))
        return false;
    return (g_file_get_contents(from, &content, &length, &cause) &&
            g_file_set_contents(to, content, (gssize)length, &cause)) ||
           FAIL(error, EXIT_ENVIRONMENT, "%s", cause->message);
}

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status,
                        G_GNUC_UNUSED int kind, G_GNUC_UNUSED struct FTW *place)
{
    return remove(path);
}

void folder_remove(const char *path)
{
    enum { OPEN_FOLDERS = 8 };
    nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

bool folder_copy(const char *from, const char *to, GError **error)
{
    g_autoptr(GDir) listing = g_dir_open(from, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *source = g_build_filename(from, name, NULL);
        g_autofree char *target = g_build_filename(to, name, NULL);
        if (!(g_file_test(source, G_FILE_TEST_IS_DIR) ? folder_copy : file_copy)(source, target,
                                                                                 error))
            return false;
    }
    return true;
}

char *file_read(const char *folder, const char *name, GError **error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autoptr(GError) cause = NULL;
    char *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, &cause))
        (void)FAIL(error, EXIT_BAD_INPUT, "%s", cause->message);
    return text;
}

bool files_are_equal(const char *path, const char *other)
{
    g_autoptr(GMappedFile) first = g_mapped_file_new(path, FALSE, NULL);
    g_autoptr(GMappedFile) second = g_mapped_file_new(other, FALSE, NULL);
    if (!first || !second)
        return false;
    g_autoptr(GBytes) own = g_mapped_file_get_bytes(first);
    g_autoptr(GBytes) others = g_mapped_file_get_bytes(second);
    return g_bytes_equal(own, others);
}
