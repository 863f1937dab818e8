#include "runtime/python/interpreter.h"

#include <string.h>

#include "base/files.h"
#include "base/signals.h"
#include "base/text.h"
#include "workload/desk.h"
#include "workload/shelf.h"

// A party has one desk, so it has one assistant, whichever experiment that serves.
typedef struct {
    Child *child;
    const Interpreter *of;
} Assistant;

static Assistant assistants[PARTY_COUNT];

// Python's libraries start and end their threads as they do in the user's own programs.
static Child *start_program(const Interpreter *interpreter, const char *role,
                            const char *const *arguments, const int *shared_fds, GError **error)
{
    g_autofree char *script = program_file("gpuexp-worker.py");
    g_auto(GStrv) environment = g_environ_unsetenv(
        worker_environment(interpreter->spec->library_folder), "OMP_WAIT_POLICY");
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (const char *const *word = (const char *[]){interpreter->program, "-u", script, role, NULL};
         *word; word++)
        g_strv_builder_add(builder, *word);
    for (; *arguments; arguments++)
        g_strv_builder_add(builder, *arguments);
    g_auto(GStrv) command = g_strv_builder_end(builder);
    return child_start(command, environment, shared_fds, error);
}

static Child *fork_as(const Interpreter *interpreter, const char *role,
                      const char *const *arguments, const int *shared_fds, GError **error)
{
    g_autoptr(json_t) request = json_pack("[s]", role);
    for (; arguments && *arguments; arguments++)
        json_array_append_new(request, json_string(text_keep(*arguments)));
    return child_fork(interpreter->zygote, request, shared_fds, error);
}

static Child *start_worker(const Launcher *launcher, const char *const *arguments, bool is_fresh,
                           const int *shared_fds, GError **error)
{
    return (is_fresh ? start_program : fork_as)((const Interpreter *)launcher, "worker", arguments,
                                                shared_fds, error);
}

Interpreter interpreter_find(const Spec *spec)
{
    const char *chosen = spec->python ? spec->python : g_getenv("PYTHON");
    const char *named = chosen && *chosen ? chosen : "python3";
    if (strchr(named, '/') && g_file_test(named, G_FILE_TEST_IS_DIR))
        named = text_format("%s/bin/python", named);
    g_autofree char *program = g_find_program_in_path(named);
    return (Interpreter){{start_worker},
                         spec,
                         text_keep(program),
                         program ? NULL
                                 : text_format("there is no %s; install it, or name an interpreter "
                                               "in the spec's python or in PYTHON",
                                               named)};
}

void interpreter_clear(Interpreter *interpreter)
{
    Assistant *assistant = &assistants[interpreter->spec->party];
    if (assistant->of == interpreter)
        g_clear_pointer(&assistant->child, child_stop);
    g_clear_pointer(&interpreter->zygote, child_stop);
}

static bool was_not_interrupted(const ChildReply *reply, GError **error)
{
    return reply->outcome != CHILD_INTERRUPTED ||
           (signal_caught() ? FAIL(error, EXIT_SIGNAL_BASE + signal_caught(), "stopped by a signal")
                            : FAIL(error, EXIT_OUT_OF_TIME, "stopped by its budget"));
}

bool interpreter_start(Interpreter *interpreter, const json_t *needs, uint32_t most_threads,
                       GError **error)
{
    static const double limit_s = 900; // a first import from a network file system
    g_autofree char *text = json_dumps(needs, JSON_COMPACT | JSON_ENSURE_ASCII);
    const char *arguments[] = {text_format("%u", most_threads), text, NULL};
    interpreter->zygote = start_program(
        interpreter, "zygote", arguments,
        (int[]){shelf_descriptor(interpreter->spec->party), desk_front(interpreter->spec->party)},
        error);
    if (!interpreter->zygote)
        return false;
    ChildReply reply = child_ask(interpreter->zygote, NULL, &(Watch){&limit_s, 1});
    g_autoptr(json_t) hello = reply.answer;
    const char *problem = json_string_value(json_object_get(hello, "error"));
    if (!was_not_interrupted(&reply, error))
        return false;
    if (!hello)
        problem = text_format("it %s while importing packages",
                              reply.outcome == CHILD_HUNG ? "hung" : reply.death);
    return !problem ||
           FAIL(error, EXIT_ENVIRONMENT, "cannot use %s: %s", interpreter->program, problem);
}

bool interpreter_ask(const Interpreter *interpreter, const json_t *request, double limit_s,
                     ChildReply *reply, GError **error)
{
    Child *scout = fork_as(
        interpreter, "scout", NULL,
        (int[]){shelf_descriptor(interpreter->spec->party), desk_front(interpreter->spec->party)},
        error);
    if (!scout)
        return false;
    *reply = child_ask(scout, request, &(Watch){&limit_s, 1});
    child_stop(scout);
    return was_not_interrupted(reply, error);
}

// It has died with a function of the user's, or is still in one that its worker has given up on.
bool interpreter_staff_desk(const Interpreter *interpreter, GError **error)
{
    static const double limit_s = 5;
    Assistant *assistant = &assistants[interpreter->spec->party];
    if (assistant->child && assistant->of == interpreter) {
        g_autoptr(json_t) request = json_object();
        g_autoptr(json_t) answer =
            child_ask(assistant->child, request, &(Watch){&limit_s, 1}).answer;
        if (answer)
            return true;
    }
    child_stop(assistant->child);
    assistant->of = interpreter;
    assistant->child = fork_as(
        interpreter, "assistant", NULL,
        (int[]){shelf_descriptor(interpreter->spec->party), desk_back(interpreter->spec->party)},
        error);
    return assistant->child != NULL;
}
