#include "worker/serve.h"

#include <stdlib.h>
#include <sys/resource.h>

// With OpenMP on, gfortran puts even the largest local arrays on the stack.
static void let_stack_grow(void)
{
    const rlim_t bytes = (rlim_t)1 << 30;
    struct rlimit limit;
    if (getrlimit(RLIMIT_STACK, &limit) == 0 && limit.rlim_cur < bytes)
        setrlimit(RLIMIT_STACK, &(struct rlimit){MIN(bytes, limit.rlim_max), limit.rlim_max});
}

bool serve(Server *server, char *const *arguments)
{
    Parent parent;
    if (!parent_connect(&parent))
        return false;
    let_stack_grow();
    json_t *answer = server_open(server, arguments[0], (int)strtol(arguments[1], NULL, 10),
                                 arguments[2], parent.heartbeat);
    for (;;) {
        fflush(NULL); // what a variant printed, in case the next one crashes
        parent_answer(answer);
        json_decref(answer);
        g_autoptr(json_t) request = parent_next_request(&parent);
        if (!request)
            break;
        answer = server_answer(server, request);
    }
    server_close(server);
    return true;
}
