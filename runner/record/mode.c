#include "record/mode.h"

#include <stddef.h>

#define AS_INFO(id, name, sides, home, work, life, caller) {name, sides, home, work, life},
const ModeInfo mode_table[MODE_COUNT] = {EACH_MODE(AS_INFO)};

#define AS_NAME(id, name, ...) name,
const char *const mode_names[] = {EACH_MODE(AS_NAME) NULL};

static unsigned burden_of(Mode mode)
{
    static const unsigned of_home[] = {[PLACE_DEVICE] = 0, [PLACE_PINNED] = 1, [PLACE_HOST] = 2};
    return PLACE_COUNT * mode_is_first_call(mode) +
           (mode_suits(mode, GX_GPU) ? of_home[mode_table[mode].home] : 0);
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

unsigned mode_place_on_gpu(Mode mode)
{
    unsigned place = 0;
    for (Mode earlier = 0; earlier < mode; earlier++)
        place += mode_suits(earlier, GX_GPU);
    return place;
}
