// A pretend GPU with a pretend clock, which prices CPU and GPU calls alike. Its memory cannot be
// touched from the host, and its work takes effect only when something waits for it.
//
// SCRIPTED_FAIL names a device function that fails; SCRIPTED_FREE_BYTES sets its memory;
// SCRIPTED_NAME, SCRIPTED_UUID and SCRIPTED_DRIVER describe it; SCRIPTED_SLOWDOWN multiplies its
// kernels' times; SCRIPTED_LOAD names a file for a load that swings by 30%; SCRIPTED_DISTURBANCE is
// throttled, or one in neighbour.c; SCRIPTED_CRASH names a device function that kills the process;
// SCRIPTED_COLD_LAUNCH gives the seconds added to the first launch after an upload;
// SCRIPTED_EACH_UPLOAD those that an upload takes the host; and SCRIPTED_REACH the factor on passes
// over memory that gpuexp has pinned, and then how many are so slow, if not all.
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
#define SCRIPTED_TRACED_LAUNCH_S 2e-6 // more, until tracing ends
#define SCRIPTED_MAPPED_FACTOR 3      // on a kernel that is launched after touching pinned memory
#define SCRIPTED_PAGE_BYTES 0x10000
#define SCRIPTED_MULTIPROCESSORS 100
#define SCRIPTED_REGISTERS 40 // and with SCRIPTED_SPILLS, 256 bytes of local memory
#define SCRIPTED_IDLE_W 100.0
#define SCRIPTED_BUSY_W 400.0 // while a kernel or a copy within the GPU runs
#define SCRIPTED_ENERGY_STEP_S 0.1

// The default stream is ordered with the given one, but spoils a capture.
typedef enum { GIVEN_STREAM, OTHER_STREAM, DEFAULT_STREAM } ScriptedStream;
typedef void ScriptedKernel(void *arguments);

void scripted_spend(double seconds); // on the host

// The arguments are copied. The kernel takes twice as long just after the cache is evicted.
void scripted_launch(ScriptedStream stream, double seconds, ScriptedKernel *kernel,
                     const void *arguments, size_t bytes);
void scripted_shape_launch(const char *name, unsigned blocks, unsigned block); // the next one
unsigned scripted_queued(void); // the work that no wait has yet seen done
void scripted_wait(void);
void scripted_read_back(size_t bytes); // a copy to the host that waits, and moves nothing
void scripted_allocate_and_free(void);
unsigned scripted_small_allocations(void); // those held now that are less than a page
void scripted_spoil_context(void);         // as an illegal address does

// For a kernel: where a device pointer's bytes really are.
void *scripted_memory(const void *device_pointer);

#endif
