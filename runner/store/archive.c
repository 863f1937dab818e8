#include "store/archive.h"

#include "base/csv.h"
#include "base/files.h"
#include "base/text.h"
#include "store/manifest.h"

#define ACCEPTED_FILE "accepted.txt"

static void archived_free(Archived *archived)
{
    g_free(archived->folder);
    run_free(archived->run);
    g_free(archived);
}

static int compare_starts(const void *a, const void *b)
{
    return g_strcmp0((*(Archived *const *)a)->run->started, (*(Archived *const *)b)->run->started);
}

// Links are passed over, or `latest` would count twice.
GPtrArray *archive_list(const char *folder)
{
    GPtrArray *runs = g_ptr_array_new_with_free_func((GDestroyNotify)archived_free);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        Archived *archived = g_new(Archived, 1);
        *archived = (Archived){g_build_filename(folder, name, NULL), run_new()};
        archived->is_accepted = archive_is_accepted(archived->folder);
        if (!g_file_test(archived->folder, G_FILE_TEST_IS_SYMLINK) &&
            manifest_read(archived->folder, archived->run, NULL) &&
            archived->run->state == RUN_FINISHED && archived->run->shard_count == 0)
            g_ptr_array_add(runs, archived);
        else
            archived_free(archived);
    }
    g_ptr_array_sort(runs, compare_starts);
    return runs;
}

bool archive_is_accepted(const char *run_folder)
{
    g_autofree char *mark = g_build_filename(run_folder, ACCEPTED_FILE, NULL);
    return g_file_test(mark, G_FILE_TEST_EXISTS);
}

bool archive_accept(const char *run_folder, GError **error)
{
    return file_replace(run_folder, ACCEPTED_FILE,
                        "Later runs are compared with this one and those after it.\n"
                        "Delete this file to undo that.\n",
                        error);
}

GArray *archive_times(const Archived *archived, GError **error)
{
    static const Field fields[] = {
        FIELD_AS("case", ArchivedTime, id, FIELD_TEXT),
        FIELD(ArchivedTime, flags, FIELD_TEXT),
        FIELD_OF(ArchivedTime, status, status_names),
        FIELD(ArchivedTime, time_s, FIELD_MEASURED),
        {0},
    };
    g_autofree char *path = g_build_filename(archived->folder, "results.csv", NULL);
    return csv_read_all(path, fields, sizeof(ArchivedTime), NULL, error);
}

GArray *archive_crossings(const Archived *archived)
{
    static const Field fields[] = {
        FIELD_AS("param", ArchivedCrossing, item.point.params, FIELD_TEXTS),
        {"device", FIELD_CHOICE, offsetof(ArchivedCrossing, item.device), device_names},
        FIELD_AS("variant", ArchivedCrossing, item.variant, FIELD_TEXT),
        FIELD_AS("threads", ArchivedCrossing, item.threads, FIELD_POSITIVE),
        {"mode", FIELD_CHOICE, offsetof(ArchivedCrossing, item.mode), mode_names},
        FIELD(ArchivedCrossing, verdict, FIELD_TEXT),
        FIELD(ArchivedCrossing, size, FIELD_REAL),
        FIELD(ArchivedCrossing, size_lo, FIELD_REAL),
        FIELD(ArchivedCrossing, size_hi, FIELD_REAL),
        {0},
    };
    g_autofree Field *columns = fields_expand(fields, archived->run->param_names);
    g_autofree char *path = g_build_filename(archived->folder, "crossovers.csv", NULL);
    GArray *rows = csv_read_all(path, columns, sizeof(ArchivedCrossing), NULL, NULL);
    return rows ? rows : g_array_new(FALSE, FALSE, sizeof(ArchivedCrossing));
}
