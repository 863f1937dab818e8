// gpuexp schema
#include "spec/schema.h"

#include <stdio.h>

#include "cli/cli.h"
#include "present/answer_json.h"

bool command_schema(char **arguments, GError **error)
{
    gboolean of_answer = FALSE;
    gboolean of_verdict = FALSE;
    const GOptionEntry entries[] = {
        {"answer", 0, 0, G_OPTION_ARG_NONE, &of_answer, "That of answer.json instead", NULL},
        {"verdict", 0, 0, G_OPTION_ARG_NONE, &of_verdict, "That of compare.json instead", NULL},
        {0}};
    Syntax syntax = {"", "Print a JSON Schema of specs, for editors.", entries};
    g_auto(GStrv) rest = parse_arguments(arguments, &syntax, error);
    if (!rest)
        return false;
    if (*rest)
        return FAIL(error, EXIT_BAD_INPUT,
                    "schema takes no arguments; gpuexp check validates a spec");
    if (of_answer && of_verdict)
        return FAIL(error, EXIT_BAD_INPUT, "schema prints one schema; give --answer or --verdict");
    g_autoptr(json_t) schema = of_answer    ? answer_schema()
                               : of_verdict ? verdict_schema()
                                            : schema_new();
    json_dumpf(schema, stdout, JSON_INDENT(1));
    putchar('\n');
    return true;
}
