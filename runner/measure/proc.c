#include "measure/proc.h"

#include <sys/types.h>

GArray *proc_ids_in(const char *folder)
{
    GArray *ids = g_array_new(FALSE, FALSE, sizeof(pid_t));
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        pid_t id = (pid_t)g_ascii_strtoll(name, NULL, 10);
        if (id > 0)
            g_array_append_val(ids, id);
    }
    return ids;
}
