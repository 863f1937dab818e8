// A run's verdict in one sentence, over all its parameter values.
#ifndef PRESENT_REPORT_SUMMARY_H
#define PRESENT_REPORT_SUMMARY_H

#include "analyse/analysis.h"

const char *summary_sentence(const Analysis *analysis);

#endif
