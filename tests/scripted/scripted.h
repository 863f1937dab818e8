// A pretend GPU with a pretend clock, which prices CPU and GPU calls alike. Its memory cannot be
// touched from the host, and its work takes effect only when something waits for it.
//
// SCRIPTED_FAIL names a device function that fails; SCRIPTED_FREE_BYTES sets its memory;
// SCRIPTED_NAME, SCRIPTED_UUID and SCRIPTED_DRIVER describe it; SCRIPTED_SLOWDOWN multiplies its
// kernels' times; and SCRIPTED_DISTURBANCE is shared or throttled.
#ifndef TESTS_SCRIPTED_H
#define TESTS_SCRIPTED_H

#include <stdbool.h>
#include <stddef.h>

#define SCRIPTED_CONTEXT_S 0.02
#define SCRIPTED_OPEN_S 0.005 // the runner's own, beyond the context
#define SCRIPTED_ALLOCATION_S 100e-6
#define SCRIPTED_LAUNCH_S 4e-6
#define SCRIPTED_WAIT_S 6e-6
#define SCRIPTED_PINNED_BYTES_PER_S 50e9
#define SCRIPTED_PAGEABLE_BYTES_PER_S 5e9

typedef enum { GIVEN_STREAM, OTHER_STREAM } ScriptedStream;
typedef void ScriptedKernel(void *arguments);

void scripted_spend(double seconds); // on the host

// The arguments are copied. The kernel takes twice as long just after the cache is evicted.
void scripted_launch(ScriptedStream stream, double seconds, ScriptedKernel *kernel,
                     const void *arguments, size_t bytes);
void scripted_wait(void);
void scripted_spoil_context(void); // as an illegal address does

// For a kernel: where a device pointer's bytes really are.
void *scripted_memory(const void *device_pointer);

#endif
