#include "record/mode.h"

#include <stddef.h>

#define AS_INFO(id, name, sides, home, work, life, pacing, caller) \
    {name, sides, home, work, life, pacing},
const ModeInfo mode_table[MODE_COUNT] = {EACH_MODE(AS_INFO)};

#define AS_NAME(id, name, ...) name,
const char *const mode_names[] = {EACH_MODE(AS_NAME) NULL};

static unsigned burden_of(Mode mode)
{
    static const unsigned of_home[] = {[PLACE_DEVICE] = 0, [PLACE_PINNED] = 1, [PLACE_HOST] = 2};
    unsigned of_data = PLACE_COUNT * mode_is_first_call(mode) +
                       (mode_suits(mode, GX_GPU) ? of_home[mode_table[mode].home] : 0);
    return MODE_COUNT * of_data + mode;
}

bool mode_is_leaner(Mode mode, Mode other)
{
    return other == MODE_COUNT || burden_of(mode) < burden_of(other);
}

Mode mode_when_warm(Mode mode, uint32_t device)
{
    for (Mode warm = 0; mode_is_first_call(mode) && warm < MODE_COUNT; warm++)
        if (!mode_is_first_call(warm) && mode_suits(warm, device) &&
            mode_table[warm].home == mode_table[mode].home)
            return warm;
    return mode;
}

Mode mode_when_alone(Mode mode)
{
    for (Mode alone = 0; mode_bursts(mode) && alone < MODE_COUNT; alone++)
        if (!mode_bursts(alone) && mode_table[alone].home == mode_table[mode].home &&
            mode_table[alone].work == mode_table[mode].work)
            return alone;
    return mode;
}

Mode mode_when_bare(Mode mode)
{
    return mode_is_mapped(mode) ? mode : MODE_RESIDENT;
}

unsigned mode_place_on_gpu(Mode mode)
{
    unsigned place = 0;
    for (Mode earlier = 0; earlier < mode; earlier++)
        place += mode_suits(earlier, GX_GPU);
    return place;
}
