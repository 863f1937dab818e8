// Sending JSON and open files over a local socket.
#ifndef BASE_SOCKET_H
#define BASE_SOCKET_H

#include "base/fields.h"

enum { MOST_SENT_FDS = 4 };

// The receiver gets its own descriptors of the files, with the line's first byte.
bool socket_send_line(int socket, const json_t *message, const int *fds, size_t count);

#endif
