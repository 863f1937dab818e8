#include "measure/guest/errand.h"

#include <errno.h>
#include <inttypes.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/socket.h"
#include "base/text.h"
#include "measure/guest/message.h"
#include "workload/desk.h"

static bool send_all(int socket, const char *bytes, uint64_t count)
{
    while (count > 0) {
        ssize_t sent = send(socket, bytes, count, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR)
            return false;
        bytes += MAX(sent, 0);
        count -= (uint64_t)MAX(sent, 0);
    }
    return true;
}

// The assistant asks to `read` or `write` each buffer that it needs, and then answers.
static json_t *follow(FILE *line, const Shape *shape, const BoundCall *bound, void *const *pointers)
{
    for (;;) {
        json_t *step = json_loadf(line, JSON_DISABLE_EOF_CHECK, NULL);
        bool reads = json_object_get(step, "read");
        const json_t *place = json_object_get(step, reads ? "read" : "write");
        if (!place)
            return step;
        uint32_t index = (uint32_t)json_integer_value(place);
        json_decref(step);
        const gx_buffer *buffer = &shape->buffers[index].declared;
        uint64_t bytes = buffer->count * gx_type_bytes(type_as_passed(buffer->type, bound->widens));
        if (reads ? !send_all(fileno(line), pointers[index], bytes)
                  : fread(pointers[index], 1, bytes, line) != bytes)
            return NULL;
    }
}

const char *errand_run(const Shape *shape, const BoundCall *bound, void *const *pointers,
                       Seeds seeds)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return text_format("%s cannot be called: %s", bound->name, g_strerror(errno));
    g_autofree char *both = g_strdup_printf("%" PRIu64 " %" PRIu64, seeds.own, seeds.first);
    g_autoptr(json_t) ticket = json_object();
    g_autoptr(json_t) request =
        json_pack("{ss ss so ss sb}", "function", bound->module, "values", bound->values, "buffers",
                  message_buffers(shape, bound), "seeds", both, "is_private", seeds.is_private);
    bool is_sent = socket_send_line(desk_front(), ticket, &ends[1], 1);
    close(ends[1]);
    FILE *line =
        is_sent && socket_send_line(ends[0], request, NULL, 0) ? fdopen(ends[0], "r") : NULL;
    g_autoptr(json_t) answer = line ? follow(line, shape, bound, pointers) : NULL;
    if (line)
        fclose(line);
    else
        close(ends[0]);
    return answer ? message_problem(answer)
                  : text_format("the process that ran %s died", bound->name);
}
