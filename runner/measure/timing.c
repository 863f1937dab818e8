#include "measure/timing.h"

#include "base/text.h"
#include "base/units.h"

#define AS_DECLARATION(id, name, sides, home, work, life, caller) Caller caller;
EACH_MODE(AS_DECLARATION) // NOLINT(readability-redundant-declaration): modes share callers

#define AS_CALLER(id, name, sides, home, work, life, caller) caller,
static Caller *const callers[MODE_COUNT] = {EACH_MODE(AS_CALLER)};

bool trial_time(Trial *trial, Mode mode, uint32_t calls, double *call_s)
{
    return trial_get_ready(trial, mode, calls) && trial_time_once_ready(trial, mode, calls, call_s);
}

bool trial_time_once_ready(Trial *trial, Mode mode, uint32_t calls, double *call_s)
{
    double began_s = trial->device->now_s();
    const char *problem = callers[mode](trial, mode, calls);
    *call_s = (trial->device->now_s() - began_s) / calls;
    heartbeat_send(trial->heartbeat, PHASE_DATA);
    double timeout_s = trial->task->method.timeout_s;
    if (!problem && *call_s > timeout_s)
        return trial_expect(
            trial, STATUS_TIMEOUT,
            text_format("a call did not end within %s", label_seconds(timeout_s).text));
    return trial_succeeds(trial, problem);
}
