// The desk: one socket that the parent shares with all its workers. They hand in requests for the
// workload's Python functions, which another process answers, so that no timed process imports
// them.
#ifndef WORKLOAD_DESK_H
#define WORKLOAD_DESK_H

// These give -1 if it cannot be made.
int desk_front(void); // for those who ask
int desk_back(void);  // for the one who answers

void desk_inherit(void); // a worker has the front from its parent

#endif
