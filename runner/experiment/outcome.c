#include "experiment/outcome.h"

#include <stdlib.h>

#include "base/error.h"
#include "base/signals.h"
#include "base/text.h"

int outcome_status(const Outcome *outcome)
{
    if (outcome->regressed > 0)
        return EXIT_REGRESSION;
    if (outcome->tally.failed > 0)
        return EXIT_CASE_FAILED;
    return outcome->is_out_of_time ? EXIT_OUT_OF_TIME : EXIT_SUCCESS;
}

int worse_status(int first, int second)
{
    static const int worst_first[] = {EXIT_BAD_INPUT, EXIT_ENVIRONMENT, EXIT_REGRESSION,
                                      EXIT_CASE_FAILED, EXIT_OUT_OF_TIME};
    for (size_t i = 0; i < G_N_ELEMENTS(worst_first); i++)
        if (first == worst_first[i] || second == worst_first[i])
            return worst_first[i];
    return MAX(first, second);
}

const char *outcome_summary(const Outcome *outcome, bool met_error)
{
    const char *text = text_format("%zu ok", outcome->tally.ok);
    if (outcome->tally.failed > 0)
        text = text_format("%s, %zu failed", text, outcome->tally.failed);
    if (outcome->regressed > 0)
        text = text_format("%s, %zu regressed", text, outcome->regressed);
    if (met_error)
        text = text_format("%s, stopped by %s", text, signal_caught() ? "a signal" : "an error");
    else if (outcome->is_out_of_time)
        text = text_format("%s, stopped by the budget", text);
    return outcome->folder ? text_format("%s; %s", text, outcome->folder) : text;
}
