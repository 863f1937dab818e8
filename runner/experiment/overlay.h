// Several runs of one workload, drawn together.
#ifndef EXPERIMENT_OVERLAY_H
#define EXPERIMENT_OVERLAY_H

#include "experiment/report.h"

bool report_overlay(char **folders, const ReportOptions *options, GError **error);

#endif
