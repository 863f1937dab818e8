// The desk: one socket that the parent shares with a party's workers. They hand in requests for the
// workload's Python functions, which another process answers, so that no timed process imports
// them.
#ifndef WORKLOAD_DESK_H
#define WORKLOAD_DESK_H

#include "base/child.h"
#include "workload/party.h"

// These give -1 if it cannot be made.
int desk_front(Party party); // for those who ask
int desk_back(Party party);  // for the one who answers

#define INHERITED_DESK (CHILD_SHARED_FD + 1) // the front, in a worker

#endif
