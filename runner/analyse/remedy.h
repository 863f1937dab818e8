// Which other mode meets the cause of a GPU case's loss.
#ifndef ANALYSE_REMEDY_H
#define ANALYSE_REMEDY_H

#include "analyse/result.h"

Mode remedy_for(const Result *result); // MODE_COUNT if there is none

Mode remedy_second(Mode remedy); // for a variant that it cannot serve; or MODE_COUNT
Mode remedy_origin(Mode remedy); // the mode that it would replace

#endif
