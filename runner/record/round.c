#include "record/round.h"

#include <math.h>

#include "base/text.h"

const char *const status_names[] = {"ok",      "skipped", "wrong", "crashed",
                                    "timeout", "pending", NULL};

// The last column feeds no result, so a row cut off inside it does no harm.
const Field round_fields[] = {
    FIELD_AS("case", Round, case_id, FIELD_TEXT),
    FIELD(Round, round, FIELD_U32),
    FIELD(Round, started, FIELD_TEXT),
    FIELD_OF(Round, status, status_names),
    FIELD(Round, reason, FIELD_TEXT),
    FIELD(Round, flags, FIELD_TEXT),
    FIELD(Round, samples, FIELD_U32),
    FIELD(Round, batch, FIELD_POSITIVE),
    FIELD(Round, median_s, FIELD_MEASURED),
    FIELD(Round, min_s, FIELD_MEASURED),
    FIELD(Round, max_s, FIELD_MEASURED),
    FIELD(Round, device_time_s, FIELD_MEASURED),
    FIELD(Round, first_call_s, FIELD_MEASURED),
    FIELD(Round, warmup_calls, FIELD_U64),
    FIELD(Round, prepare_s, FIELD_MEASURED),
    FIELD(Round, verify_s, FIELD_MEASURED),
    FIELD(Round, warmup_s, FIELD_MEASURED),
    FIELD(Round, sampling_s, FIELD_MEASURED),
    {0},
};

Round round_without_times(Status status, const char *reason)
{
    Round round = {.status = status, .reason = text_keep(reason)};
    round.median_s = round.min_s = round.max_s = round.device_time_s = round.first_call_s = NAN;
    round.prepare_s = round.verify_s = round.warmup_s = round.sampling_s = NAN;
    return round;
}

const char *flags_add(const char *flags, const char *more)
{
    g_auto(GStrv) words = g_strsplit(more ? more : "", ";", -1);
    for (char **word = words; *word; word++)
        flags = text_add_word(flags, ";", *word);
    return flags;
}
