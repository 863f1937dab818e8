#include "workload/desk.h"

#include <sys/socket.h>

#include "base/child.h"

static int ends[2] = {-1, -1};

int desk_front(void)
{
    if (ends[0] < 0)
        socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends);
    return ends[0];
}

int desk_back(void)
{
    return desk_front() < 0 ? -1 : ends[1];
}

void desk_inherit(void)
{
    ends[0] = CHILD_SHARED_FD + 1;
}
