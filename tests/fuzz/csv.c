// A table of rounds that reads is written in a form that reads as the same rounds.
#include "base/csv.h"

#include <string.h>

#include "fuzz.h"
#include "record/round.h"

// NULL if it does not read.
static char *rewritten(const void *bytes, size_t length)
{
    g_autoptr(GArray) rounds =
        csv_read_all(fuzz_file(bytes, length), round_fields, sizeof(Round), NULL, NULL);
    if (!rounds)
        return NULL;
    GString *text = g_string_new("");
    csv_append_header(text, round_fields);
    for (guint i = 0; i < rounds->len; i++)
        csv_append_row(text, round_fields, &g_array_index(rounds, Round, i));
    return g_string_free(text, FALSE);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    g_autofree char *once = rewritten(bytes, length);
    g_autofree char *twice = once ? rewritten(once, strlen(once)) : NULL;
    g_assert_cmpstr(once, ==, twice);
    return 0;
}
