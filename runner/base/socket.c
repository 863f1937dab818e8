#include "base/socket.h"

#include <string.h>
#include <sys/socket.h>

bool socket_send_line(int socket, const json_t *message, const int *fds, size_t count)
{
    g_autofree char *text = json_dumps(message, JSON_COMPACT);
    g_autofree char *line = g_strconcat(text, "\n", NULL);
    union {
        struct cmsghdr header;
        char bytes[CMSG_SPACE(MOST_SENT_FDS * sizeof *fds)];
    } files = {.bytes = {0}};
    struct iovec content = {line, strlen(line)};
    struct msghdr packet = {.msg_iov = &content, .msg_iovlen = 1};
    if (count > 0) {
        files.header = (struct cmsghdr){.cmsg_len = CMSG_LEN(count * sizeof *fds),
                                        .cmsg_level = SOL_SOCKET,
                                        .cmsg_type = SCM_RIGHTS};
        memcpy(CMSG_DATA(&files.header), fds, count * sizeof *fds);
        packet.msg_control = &files;
        packet.msg_controllen = CMSG_SPACE(count * sizeof *fds);
    }
    return sendmsg(socket, &packet, MSG_NOSIGNAL) == (ssize_t)content.iov_len;
}
