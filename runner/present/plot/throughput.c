#include "present/plot/throughput.h"

#include <math.h>

// Each side's largest cases have a vote, since small ones are near no ceiling.
Unit throughput_unit(const Analysis *analysis)
{
    size_t votes[UNIT_ITEMS_PER_S + 1] = {0};
    Unit unit = UNIT_ITEMS_PER_S;
    for (guint i = 0; i < analysis->curves[BY_MODE]->len; i++) {
        const CurvePoint *last = curve_last_measured(analysis->curves[BY_MODE]->pdata[i]);
        if (!last)
            continue;
        const Result *result = analysis_result(analysis, last->winner);
        const Point *point = &result->item.point;
        bool touches_memory = point->bytes > 0 && !(point->bytes < point->items);
        bool knows_arithmetic =
            !isnan(ceiling_for_flops(&analysis->run->machine, &result->item).per_s);
        Unit own = touches_memory ? UNIT_BYTES_PER_S : UNIT_ITEMS_PER_S;
        if (point->flops > 0 && !(touches_memory && knows_arithmetic && result->share.is_bandwidth))
            own = point->arithmetic == ARITHMETIC_I64 ? UNIT_OPS_PER_S : UNIT_FLOPS_PER_S;
        unit = ++votes[own] > votes[unit] ? own : unit;
    }
    return unit;
}

double throughput_work(const Point *point, Unit unit)
{
    if (unit == UNIT_ITEMS_PER_S)
        return point->items;
    return unit == UNIT_BYTES_PER_S ? point->bytes : point->flops;
}
