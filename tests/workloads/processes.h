#ifndef TESTS_WORKLOADS_PROCESSES_H
#define TESTS_WORKLOADS_PROCESSES_H

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>

// From 1, among all that have run that side's variants in this folder.
static inline int process_number(bool on_gpu)
{
    static int number = -1;
    if (number < 0) {
        FILE *counter = fopen(on_gpu ? "gpu-processes" : "cpu-processes", "ae");
        g_assert(counter);
        fputc('.', counter);
        number = (int)ftell(counter);
        fclose(counter);
    }
    return number;
}

#endif
