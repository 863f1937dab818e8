// The CPU time of this process's threads.
#ifndef MEASURE_THREAD_CLOCK_H
#define MEASURE_THREAD_CLOCK_H

#include <glib.h>
#include <stdbool.h>

bool thread_clock_is_fine(void); // some sandboxes count only in hundredths of a second

typedef struct {
    int id;
    double cpu_s;
} ThreadTime;

GArray *thread_clock_read_all(void); // of ThreadTime

// Between these two, how long the team's threads were kept from running, in all. One that has
// waited of its own accord is not counted.
void thread_clock_begin_losses(void);
double thread_clock_end_losses(void);

#endif
