// A language's driver on the pretend CUDA, written from docs/extending.md. Its one input is the
// numbers from 0 up to the size, and with `seeded` the seed too. A function's name says what it
// does: see call.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "scripted/whole/cuda.h"

#define LOADING_S 0.5
#define COMPILING_S 2.0 // inside the first call
#define LOOKUP_S 1e-6
#define CPU_ITEM_S 1e-8
#define GPU_ITEM_S 1e-10
enum { MOST_FIELDS = 16, UPLOAD = 0, CALL, DOWNLOAD };

static struct {
    char function[64];
    bool is_on_gpu, uploads, is_compiled, is_ready;
    long size;
    double seed, summed_seed, sum;
} variant;

static bool is(const char *function)
{
    return strcmp(variant.function, function) == 0;
}

static void call(void)
{
    pretend_spend(variant.is_compiled ? 0 : COMPILING_S);
    variant.is_compiled = true;
    if (is("dies"))
        abort();
    if (variant.sum > 0 && (is("keeps") || (is("stores") && variant.summed_seed == variant.seed))) {
        pretend_spend(LOOKUP_S);
        return;
    }
    int kernels = is("in_slices") ? 100 : 1;
    for (int i = 0; variant.is_on_gpu && i < kernels; i++)
        pretend_launch("sum", GPU_ITEM_S * (double)variant.size / kernels, 1024);
    if (variant.is_on_gpu)
        pretend_synchronise();
    else
        pretend_spend(CPU_ITEM_S * (double)variant.size);
    variant.sum = (double)variant.size * (double)(variant.size - 1) / (is("wrong") ? 3 : 2);
    variant.sum += variant.summed_seed = variant.seed;
}

static void get_ready(bool moves)
{
    if (variant.uploads && !moves && !variant.is_ready)
        pretend_copy(8 * (uint64_t)variant.size, true);
    variant.is_ready = true;
}

static void time_calls(long count, bool moves, double *times_s)
{
    get_ready(moves);
    for (; count > 0; count--)
        for (int step = UPLOAD; step <= DOWNLOAD; step++) {
            double began_s = pretend_now_s();
            if (step == CALL)
                call();
            else if (moves && variant.uploads)
                pretend_copy(step == UPLOAD ? 8 * (uint64_t)variant.size : 8, step == UPLOAD);
            times_s[step] += pretend_now_s() - began_s;
        }
}

static void answer(FILE *answers, char *const *fields)
{
    double times_s[3] = {0};
    if (strcmp(fields[0], "load") == 0) {
        snprintf(variant.function, sizeof variant.function, "%s", fields[2]);
        variant.is_on_gpu = strcmp(fields[3], "gpu") == 0;
        variant.uploads = *fields[4] != '\0';
        pretend_spend(LOADING_S);
        fprintf(answers, "ok\t%g\n", LOADING_S);
    } else if (strcmp(fields[0], "call") == 0 && is("raises")) {
        fputs("error\tno such luck\t  in raises at line 7\n", answers);
    } else if (strcmp(fields[0], "call") == 0) {
        time_calls(strtol(fields[1], NULL, 10), *fields[3] == '1', (double[3]){0});
        time_calls(strtol(fields[2], NULL, 10), *fields[3] == '1', times_s);
        fprintf(answers, "ok\t%g\t%g\t%g\n", times_s[UPLOAD], times_s[CALL], times_s[DOWNLOAD]);
    } else if (strcmp(fields[0], "outputs") == 0) {
        FILE *file = fopen(fields[1], "w");
        fwrite(&variant.sum, sizeof variant.sum, !is("forgets"), file);
        fclose(file);
        fputs(is("forgets") ? "ok\n" : "ok\tresult\tf64\t1\n", answers);
    } else {
        if (strcmp(fields[0], "inputs") == 0) {
            variant.seed = strcmp(fields[2], "seeded") == 0 ? 1e3 * strtod(fields[3], NULL) : 0;
            variant.size = strtol(fields[4], NULL, 10);
            variant.is_ready = false;
        }
        if (strcmp(fields[0], "ready") == 0)
            get_ready(false);
        fputs("ok\n", answers);
    }
}

int main(void)
{
    const char *paths[] = {getenv("GPUEXP_REQUESTS"), getenv("GPUEXP_ANSWERS")};
    if (!paths[0] || !paths[1])
        return EXIT_FAILURE;
    FILE *requests = fopen(paths[0], "r");
    FILE *answers = fopen(paths[1], "w");
    setlinebuf(answers);
    fputs("ok\tPretence 1.0\n", answers);
    for (char line[4096]; fgets(line, sizeof line, requests);) {
        char *fields[MOST_FIELDS];
        char *rest = line;
        for (int i = 0; i < MOST_FIELDS; i++)
            fields[i] = rest ? strsep(&rest, "\t\n") : "";
        answer(answers, fields);
    }
    fclose(requests);
    fclose(answers);
}
