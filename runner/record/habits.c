#include "record/habits.h"

const char *const keeping_names[] = {"", "kept", "ignored", NULL};
const char *const thread_use_names[] = {"", "own", "extra", NULL};
const char *const slow_start_names[] = {"", "process", "point", "setup", NULL};

void habits_add_flags(const Habits *habits, bool inputs_rotate, Flags *flags)
{
    flags_add_if(flags, habits->remembers && !(habits->keeping && inputs_rotate), FLAG_REMEMBERS);
    flags_add_if(flags, habits->thread_use == THREADS_EXTRA, FLAG_EXTRA_THREADS);
    flags_add_if(flags, habits->uneven_samples > 0, FLAG_UNEVEN);
    flags_add_if(flags, habits->rises, FLAG_RISING);
}
