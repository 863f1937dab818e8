#include "workload/find.h"

#include <string.h>

#include "base/files.h"
#include "base/text.h"

bool workload_is_plugin(const char *name)
{
    return strpbrk(name, "./") != NULL;
}

GStrv workload_builtin_names(void)
{
    g_autofree char *folder = program_file("kernels");
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    GPtrArray *names = g_ptr_array_new();
    for (const char *file; listing && (file = g_dir_read_name(listing));) {
        size_t stem = strcspn(file, ".");
        if (strcmp(file + stem, ".so") == 0)
            g_ptr_array_add(names, g_strndup(file, stem));
    }
    g_ptr_array_sort(names, compare_texts);
    g_ptr_array_add(names, NULL);
    return (GStrv)g_ptr_array_free(names, FALSE);
}

char *workload_find(const char *name, const char *folder, const char **problem)
{
    if (workload_is_plugin(name)) {
        g_autofree char *base = g_canonicalize_filename(folder, NULL);
        g_autofree char *path = g_canonicalize_filename(name, base);
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
            return g_steal_pointer(&path);
        *problem = text_format("there is no plug-in at %s", path);
        return NULL;
    }
    g_auto(GStrv) names = workload_builtin_names();
    int index = name_index((const char *const *)names, name);
    if (index >= 0)
        return program_file(text_format("kernels/%s.so", names[index]));
    *problem = text_format("unknown workload \"%s\"; %s", name,
                           name_advice((const char *const *)names, name));
    return NULL;
}

char *workload_find_kept(const char *name, const char *run_folder)
{
    g_autofree char *base = g_path_get_basename(name);
    const char *path = text_format("%s/" KEPT_WORKLOAD "/%s%s", run_folder, base,
                                   workload_is_plugin(name) ? "" : ".so");
    return g_file_test(path, G_FILE_TEST_IS_REGULAR) ? g_canonicalize_filename(path, NULL) : NULL;
}

const char *workload_gpu_part(const char *path, const char *backend)
{
    int stem = (int)strlen(path) - (g_str_has_suffix(path, ".so") ? 3 : 0);
    return text_format("%.*s.%s.so", stem, path, backend);
}
