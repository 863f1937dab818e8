// gpuexp-worker MODULE GPU_ORDINAL cpu|gpu|late: the process in which a workload's code runs.
// It says what it has loaded, then answers gpuexp's requests until there are no more.
#include <stdlib.h>
#include <sys/resource.h>

#include "measure/server.h"

// With OpenMP on, gfortran puts even the largest local arrays on the stack.
static void let_stack_grow(void)
{
    const rlim_t bytes = (rlim_t)1 << 30;
    struct rlimit limit;
    if (getrlimit(RLIMIT_STACK, &limit) == 0 && limit.rlim_cur < bytes)
        setrlimit(RLIMIT_STACK, &(struct rlimit){MIN(bytes, limit.rlim_max), limit.rlim_max});
}

int main(int argc, char **argv)
{
    Parent parent;
    Server server;
    if (argc != 4 || !parent_connect(&parent)) {
        fputs("gpuexp-worker is started by gpuexp; see gpuexp --help\n", stderr);
        return EXIT_BAD_INPUT;
    }
    let_stack_grow();
    json_t *answer =
        server_open(&server, argv[1], (int)strtol(argv[2], NULL, 10), argv[3], parent.heartbeat);
    for (;;) {
        fflush(NULL); // what a variant printed, in case the next one crashes
        parent_answer(answer);
        json_decref(answer);
        g_autoptr(json_t) request = parent_next_request(&parent);
        if (!request)
            break;
        answer = server_answer(&server, request);
        if (server.has_left_threads)
            parent_may_pause();
    }
    server_close(&server);
    return EXIT_SUCCESS;
}
