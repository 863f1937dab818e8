#include "workload/desk.h"

#include <sys/socket.h>

static int ends[PARTY_COUNT][2] = {{-1, -1}, {-1, -1}};

int desk_front(Party party)
{
    if (ends[party][0] < 0)
        socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends[party]);
    return ends[party][0];
}

int desk_back(Party party)
{
    return desk_front(party) < 0 ? -1 : ends[party][1];
}
