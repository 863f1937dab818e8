// Guests: Python functions, which are called as any variant is. For any other variant, the
// functions that take one do nothing. Functions that return text give NULL for success.
#ifndef MEASURE_GUEST_GUEST_H
#define MEASURE_GUEST_GUEST_H

#include "device/backend.h"
#include "measure/guest/bridge.h"

void guest_host(Bridge *bridge, const Backend *backend); // this process is an interpreter's

// Imports the function, unless it has, and sizes the pools of threads that it may use.
const gx_variant *guest_load(const BoundCall *bound, uint32_t threads, const char **problem);
bool guest_is(const gx_variant *variant);

// Makes arrays of the buffers of `sets` input sets, from `call->buf` on, before the setup.
const char *guest_lend(const gx_variant *variant, gx_call *call, uint32_t sets);
void guest_take_back(void); // and lets the framework free what it holds
void guest_forget(void);    // its arrays, before their memory is freed

// The same for the rows of some slots, after the setup. A capture needs the framework on its
// stream.
const char *guest_lend_slots(const gx_variant *variant, const gx_call *call, void *const *rows,
                             uint32_t count, bool is_for_capture);
const char *guest_start_in_slot(uint32_t slot); // whose result is kept until its next call
const char *guest_finish_slots(const gx_variant *variant, uint32_t count);
void guest_show_slot(const gx_variant *variant, uint32_t slot); // as if its call were the latest

// A lazy framework's results are waited for one by one. The next call can leave that to
// guest_finish.
bool guest_is_lazy(const gx_variant *variant);
void guest_defer_waiting(const gx_variant *variant);
const char *guest_finish(const gx_variant *variant);

// Where the latest call's returned outputs are, for a download on the clock; NULL for no guest.
const Located *guest_locate(const gx_variant *variant);

// Copies them into `buffers`, off the clock, or gives what is wrong with them. `reordered` gets a
// bit for each that a download from its own place would leave in the wrong order.
const char *guest_gather(const gx_variant *variant, gx_call *call, void *const *buffers,
                         uint64_t *reordered);

bool guest_hoards(void); // GPU memory that it cannot give back

#endif
