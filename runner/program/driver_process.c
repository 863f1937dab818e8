#include "program/driver_process.h"

#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include "base/child.h"
#include "base/clock.h"
#include "base/files.h"
#include "base/signals.h"
#include "base/text.h"
#include "base/units.h"

#define EXITING_S 10.0 // a guess

static void tie_to_parent(G_GNUC_UNUSED void *unused)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(STDERR_FILENO, STDOUT_FILENO); // stdout is for the answer
}

// Every language can open a named pipe. Holding both its ends, this process never waits to open it.
static int make_pipe(const DriverProcess *process, const char *variable, GStrv *environment)
{
    g_autofree char *path = g_build_filename(process->folder, variable, NULL);
    *environment = g_environ_setenv(*environment, variable, path, TRUE);
    return mkfifo(path, S_IRUSR | S_IWUSR) == 0 ? open(path, O_RDWR | O_CLOEXEC) : -1;
}

// Gives its wait status.
static int end(DriverProcess *process, double grace_s)
{
    int status = 0;
    if (!process->folder)
        return 0;
    close(process->requests);
    for (double until_s = clock_now_s() + grace_s;
         process->pid && waitpid(process->pid, &status, WNOHANG) == 0; g_usleep(1000))
        if (clock_now_s() >= until_s)
            kill(process->pid, SIGKILL);
    close(process->answers);
    folder_remove(process->folder);
    g_clear_pointer(&process->folder, g_free);
    process->pid = 0;
    return status;
}

void driver_process_stop(DriverProcess *process)
{
    end(process, EXITING_S);
    g_clear_pointer(&process->fields, g_strfreev);
}

static bool has_exited(const DriverProcess *process)
{
    siginfo_t ending = {0};
    return waitid(P_PID, (id_t)process->pid, &ending, WEXITED | WNOHANG | WNOWAIT) != 0 ||
           ending.si_pid != 0;
}

static const char *read_line(DriverProcess *process, GString *line)
{
    double until_s = process->limit_s > 0 ? clock_now_s() + process->limit_s : INFINITY;
    while (line->len == 0 || line->str[line->len - 1] != '\n') {
        char chunk[4096];
        if (poll(&(struct pollfd){process->answers, POLLIN}, 1, POLL_MS) > 0) {
            ssize_t length = read(process->answers, chunk, sizeof chunk);
            g_string_append_len(line, chunk, MAX(length, 0));
        } else if (has_exited(process)) {
            return text_format("its interpreter %s", child_describe_death(end(process, EXITING_S)));
        } else if (signal_caught() || clock_now_s() >= until_s) {
            end(process, 0);
            process->has_hung = true;
            return text_format("its interpreter gave no answer within %s",
                               label_seconds(process->limit_s).text);
        }
    }
    g_string_truncate(line, line->len - 1);
    return NULL;
}

static const char *read_answer(DriverProcess *process)
{
    g_autoptr(GString) line = g_string_new("");
    const char *problem = read_line(process, line);
    if (problem)
        return problem;
    char *fields = line->str + strcspn(line->str, "\t");
    bool is_ok = fields == line->str + 2 && g_str_has_prefix(line->str, "ok");
    fields += *fields != '\0';
    g_strfreev(process->fields);
    process->fields = g_strsplit(fields, "\t", -1);
    if (is_ok)
        return NULL;
    process->traceback = strchr(fields, '\t') ? text_keep(g_strdelimit(fields, "\t", '\n')) : NULL;
    return text_one_line(text_keep(process->fields[0] ? process->fields[0] : "its driver failed"));
}

const char *driver_process_start(DriverProcess *process, const json_t *function, char **environment,
                                 uint32_t threads)
{
    const json_t *listed = json_object_get(function, "words");
    g_autofree const char **words = g_new0(const char *, json_array_size(listed) + 1);
    g_autofree char *drivers = program_file("drivers");
    g_auto(GStrv) variables =
        g_environ_setenv(g_strdupv(environment), "GPUEXP_DRIVERS", drivers, TRUE);
    g_autoptr(GError) cause = NULL;
    for (size_t i = 0; i < json_array_size(listed); i++)
        words[i] = json_string_value(json_array_get(listed, i));
    for (const char *const *name = (const char *[]){"GPUEXP_THREADS", "JULIA_NUM_THREADS", NULL};
         *name; name++)
        variables = g_environ_setenv(variables, *name, text_format("%u", threads), TRUE);
    driver_process_stop(process);
    process->has_hung = false;
    process->folder = g_mkdtemp(
        g_build_filename(json_string_value(json_object_get(function, "scratch")), "XXXXXX", NULL));
    if (!process->folder)
        return "its driver has no temporary folder";
    process->requests = make_pipe(process, "GPUEXP_REQUESTS", &variables);
    process->answers = make_pipe(process, "GPUEXP_ANSWERS", &variables);
    if (process->requests >= 0 && process->answers >= 0 &&
        g_spawn_async(json_string_value(json_object_get(function, "folder")), (char **)words,
                      variables, G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, tie_to_parent,
                      NULL, &process->pid, &cause))
        return read_answer(process);
    end(process, 0);
    return text_keep(cause ? cause->message : "its driver's pipes cannot be made");
}

const char *driver_process_ask(DriverProcess *process, const char *request)
{
    if (!process->pid || dprintf(process->requests, "%s\n", request) < 0)
        return "its interpreter has gone";
    return read_answer(process);
}

const char *driver_process_ask_for(DriverProcess *process, const json_t *fields)
{
    g_autoptr(GString) request = g_string_new("");
    for (size_t i = 0; i < json_array_size(fields); i++)
        g_string_append_printf(request, "%s%s", i ? "\t" : "",
                               text_one_line(json_string_value(json_array_get(fields, i))));
    return driver_process_ask(process, request->str);
}

const char *driver_process_outputs(DriverProcess *process, const char *path, GArray *outputs)
{
    const char *problem = driver_process_ask(process, text_format("outputs\t%s", path));
    for (char **field = process->fields; !problem && *field; field += 3) {
        int type = field[1] && field[2] ? name_index(type_names, field[1]) : -1;
        DriverOutput output = {text_keep(field[0]), (uint32_t)type};
        if (type < 0 || !g_ascii_string_to_unsigned(field[2], 10, 0, (uint64_t)MAX_WHOLE_NUMBER,
                                                    &output.count, NULL))
            return "its driver did not give a name, a type and a count for each output";
        g_array_append_val(outputs, output);
    }
    return problem;
}

// MATLAB's seeds have 32 bits.
const char *driver_seed_field(uint64_t seed)
{
    return text_format("%u", (unsigned)(uint32_t)seed);
}

double driver_process_number(const DriverProcess *process, guint index)
{
    char *rest = NULL;
    const char *field = index < g_strv_length(process->fields) ? process->fields[index] : "";
    double number = g_ascii_strtod(field, &rest);
    return rest > field && !*rest ? number : NAN;
}
