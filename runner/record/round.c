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
    FIELD_AS("batch", Round, calls, FIELD_POSITIVE),
    FIELD_ADDED("visits", Round, visits, FIELD_POSITIVE),
    FIELD(Round, median_s, FIELD_MEASURED),
    FIELD(Round, min_s, FIELD_MEASURED),
    FIELD(Round, max_s, FIELD_MEASURED),
    FIELD(Round, device_time_s, FIELD_MEASURED),
    FIELD(Round, first_call_s, FIELD_MEASURED),
    FIELD_ADDED("load_s", Round, steps.load_s, FIELD_MEASURED),
    FIELD_ADDED("context_s", Round, steps.context_s, FIELD_MEASURED),
    FIELD_ADDED("allocation_s", Round, steps.allocation_s, FIELD_MEASURED),
    FIELD_ADDED("handles_s", Round, steps.handles_s, FIELD_MEASURED),
    FIELD_ADDED("upload_s", Round, steps.upload_s, FIELD_MEASURED),
    FIELD_ADDED("call_s", Round, steps.call_s, FIELD_MEASURED),
    FIELD_ADDED("download_s", Round, steps.download_s, FIELD_MEASURED),
    FIELD_ADDED("upload_bytes", Round, steps.upload_bytes, FIELD_REAL),
    FIELD_ADDED("download_bytes", Round, steps.download_bytes, FIELD_REAL),
    FIELD(Round, warmup_calls, FIELD_U64),
    FIELD_ADDED("slow_laps", Round, slow_laps, FIELD_POSITIVE),
    FIELD_ADDED("setup_s", Round, setup_s, FIELD_MEASURED),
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
    round.prepare_s = round.verify_s = round.warmup_s = round.sampling_s = round.setup_s = NAN;
    round.steps = (Steps){NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN};
    return round;
}

double round_own_time_s(const Round *round)
{
    return fmax(round->prepare_s + round->verify_s + round->warmup_s + round->sampling_s, 0);
}

const char *flags_add(const char *flags, const char *more)
{
    g_auto(GStrv) words = g_strsplit(more ? more : "", ";", -1);
    for (char **word = words; *word; word++)
        flags = text_add_word(flags, ";", *word);
    return flags;
}

bool flags_have(const char *flags, const char *flag)
{
    return flags && text_add_word(flags, ";", flag) == flags;
}
