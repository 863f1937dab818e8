// The kernel's lists of processes and of threads.
#ifndef MEASURE_PROC_H
#define MEASURE_PROC_H

#include <glib.h>

GArray *proc_ids_in(const char *folder); // of pid_t; the folder is /proc, or a process's task

#endif
