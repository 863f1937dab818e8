// gpuexp schema
#include "spec/schema.h"

#include <stdio.h>

#include "cli/cli.h"

bool command_schema(char **arguments, GError **error)
{
    Syntax syntax = {.usage = "", .summary = "Print a JSON Schema of specs, for editors."};
    g_auto(GStrv) rest = parse_arguments(arguments, &syntax, error);
    if (!rest)
        return false;
    if (*rest)
        return FAIL(error, EXIT_BAD_INPUT,
                    "schema takes no arguments; gpuexp check validates a spec");
    g_autoptr(json_t) schema = schema_new();
    json_dumpf(schema, stdout, JSON_INDENT(1));
    putchar('\n');
    return true;
}
