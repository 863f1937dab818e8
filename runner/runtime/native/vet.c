#include "runtime/native/vet.h"

#include <dlfcn.h>
#include <glib.h>
#include <stdbool.h>
#include <string.h>

static char *first_group(const char *text, const char *pattern)
{
    g_auto(GStrv) pieces = g_regex_split_simple(pattern, text, G_REGEX_RAW, 0);
    return g_strdup(pieces[0] ? pieces[1] : NULL);
}

// gfortran's C prototype shows a plain pointer even where the routine takes a descriptor.
char *vet_fortran_routine(const char *dump, const char *routine)
{
    if (!routine)
        return NULL;
    g_autofree char *labelled =
        g_strdup_printf("symbol: '(\\w+)' *\\|\\| binding_label: '%s'", routine);
    g_autofree char *name = first_group(dump, labelled);
    if (!name)
        return g_strdup_printf("its first source has no subroutine with bind(C, name=\"%s\"); "
                               "without a name, bind(C) gives the subroutine's own, in lower case",
                               routine);
    g_autofree char *scope = g_strdup_printf("procedure name = %s\\n((?s).*?)\\n *code:", name);
    g_autofree char *symbols = first_group(dump, scope);
    g_autofree char *argument = first_group(
        symbols ? symbols : "", "symbol: '(\\w+)'.*\\n.*\\n *attributes: (?=.*DUMMY)"
                                "(?:.*(?:POINTER|ALLOCATABLE)|.*\\n.*AS_ASSUMED_(?:SHAPE|RANK))");
    if (!argument)
        return NULL;
    return g_strdup_printf("%s of %s needs a descriptor, and is given only an address; declare it "
                           "as %s(n) or %s(*), and not as a pointer or allocatable",
                           argument, routine, argument, argument);
}

// Threads are counted, bound and ended through the runtime that the worker has. A second one
// would see only the core that its first caller is bound to.
char *vet_openmp(const char *path)
{
    static const char starts_a_team[] = "__kmpc_fork_call";
    g_autoptr(GMappedFile) file = path ? g_mapped_file_new(path, FALSE, NULL) : NULL;
    if (!file || dlsym(RTLD_DEFAULT, starts_a_team) ||
        !memmem(g_mapped_file_get_contents(file), g_mapped_file_get_length(file), starts_a_team,
                sizeof starts_a_team))
        return NULL;
    return g_strdup("it uses another OpenMP runtime than gpuexp's, so its threads could not be "
                    "counted; build it with gcc, or run gpuexp with that runtime, as in "
                    "LD_PRELOAD=libomp.so.5");
}
