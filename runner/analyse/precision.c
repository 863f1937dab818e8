#include "analyse/precision.h"

#include <math.h>

#include "base/statistics.h"

bool precision_is_missed(double noise, double precision)
{
    return precision > 0 && noise > precision;
}

// Stein's two stages: the pilot's own t allows for a pilot that was quiet by luck.
double precision_rounds_for(const Estimate *pilot, double precision)
{
    if (pilot->count < 2)
        return 0;
    return ceil(pilot->variance * pow(student_t(CONFIDENCE, pilot->degrees) / log1p(precision), 2));
}
