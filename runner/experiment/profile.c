#include "experiment/profile.h"

#include <stdio.h>
#include <unistd.h>

#include "base/text.h"
#include "base/units.h"
#include "measure/server.h"
#include "runtime/process_choice.h"

enum { MAX_LISTED = 20 };

static bool differ_only_in_mode(const Run *run, Case first, Case second)
{
    first.mode = second.mode;
    return case_make_id(&first, run->workload, run->param_names) == second.id;
}

// Of one case's modes, the first is taken.
static const Case *only_case(const Run *run, GError **error)
{
    const Case *chosen = NULL;
    const Case *skipped = NULL;
    g_autoptr(GString) list = g_string_new("");
    size_t count = 0;
    bool is_ambiguous = false;
    for (size_t i = 0; i < run->cases->len; i++) {
        const Case *item = run_case(run, i);
        skipped = item->skip.reason ? item : skipped;
        if (item->skip.reason)
            continue;
        chosen = chosen ? chosen : item;
        is_ambiguous |= !differ_only_in_mode(run, *chosen, *item);
        if (++count <= MAX_LISTED)
            g_string_append_printf(list, "\n  %s", text_one_line(item->id));
    }
    if (!chosen)
        (void)FAIL(error, EXIT_ENVIRONMENT, "the case cannot run: %s",
                   skipped ? skipped->skip.reason : run->machine.no_gpu_reason);
    else if (is_ambiguous)
        (void)FAIL_LINES(
            error, EXIT_BAD_INPUT,
            "--profile runs one case, and there are %zu; choose by parts of its id, as in "
            "--only %s,size=%" G_GUINT64_FORMAT "%s%s",
            count, case_variant_name(chosen), chosen->point.size, list->str,
            count > MAX_LISTED ? "\n  ..." : "");
    return is_ambiguous ? NULL : chosen;
}

typedef struct {
    Server server;
    Heartbeat unread;
} Local;

static json_t *ask_locally(const WorkerSetup *setup, const json_t *request)
{
    Local *local = setup->local;
    return request ? server_answer(&local->server, request)
                   : server_open(&local->server, setup->module_path, setup->gpu_ordinal,
                                 worker_loading_word(setup), &local->unread);
}

// As in a worker, what the user's code prints stays out of the answer.
static bool measure_with_prints_on_stderr(Worker *worker, const Task *task, Visit *visit,
                                          GError **error)
{
    int answer = dup(STDOUT_FILENO);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    bool measured = worker_measure(worker, task, (WaitOptions){0}, visit, NULL, error);
    fflush(stdout);
    dup2(answer, STDOUT_FILENO);
    close(answer);
    return measured;
}

static bool call_once(Experiment *experiment, Worker *worker, const Case *item, GError **error)
{
    const Run *run = experiment->run;
    g_autofree Binding *binding = g_new(Binding, 1);
    const char *problem = NULL;
    if (!code_bind(experiment->code, run, run_index_of(run, item), binding, &problem, error) ||
        !code_start_helper(experiment->code, &(const Child *){NULL}, error))
        return false;
    Task task = {*item,   experiment->spec->method, 1, run->machine.cpu.cores, NAN, 0,
                 binding, .job = JOB_PROFILE};
    Visit visit = {round_without_times(STATUS_SKIPPED, problem)};
    task.is_foreign = code_is_foreign(experiment->code, item);
    task.method.timeout_s = G_MAXDOUBLE; // a profiler takes its time
    task.item.mode = mode_when_warm(item->mode, item->device);
    if (!problem && !measure_with_prints_on_stderr(worker, &task, &visit, error))
        return false;
    Round round = visit.round;
    printf("%s: %s: %s\n", text_one_line(item->id), status_names[round.status],
           round.status == STATUS_OK
               ? text_format("one call, not warmed up, took %s", label_seconds(round.median_s).text)
               : text_one_line(round.reason));
    return round.status == STATUS_OK ||
           end_with(error, round.status == STATUS_SKIPPED ? EXIT_ENVIRONMENT : EXIT_CASE_FAILED);
}

static bool call_in_interpreter(Experiment *experiment, const Case *item, GError **error)
{
    WorkerSetup setup = experiment_worker_setup(experiment->spec);
    setup.launcher = code_launcher_of_both(experiment->code, item);
    setup.is_for_profiler = true;
    g_autoptr(Worker) worker = worker_start(&setup, error);
    return worker && call_once(experiment, worker, item, error);
}

bool experiment_profile(Experiment *experiment, const Cpu *cpu, GError **error)
{
    g_autofree Local *local = g_new0(Local, 1);
    experiment->spec->is_for_profiler = true;
    WorkerSetup setup = experiment_worker_setup(experiment->spec);
    setup.ask_locally = ask_locally;
    setup.local = local;
    g_autoptr(Worker) worker = worker_start(&setup, error);
    const Case *item =
        worker && experiment_plan_with(experiment, worker, cpu, PLAN_TO_RESUME, error)
            ? only_case(experiment->run, error)
            : NULL;
    bool called = item && runtimes_refresh(&experiment->code->runtimes, error) &&
                  experiment_compile(experiment, error) &&
                  (code_launcher_of_both(experiment->code, item)
                       ? call_in_interpreter(experiment, item, error)
                       : call_once(experiment, worker, item, error));
    server_close(&local->server);
    return called;
}
