// gpuexp-worker MODULE GPU_ORDINAL cpu|gpu|late: the process in which a workload's code runs.
// With `late`, the GPU and its module wait for a first call.
// It says what it has loaded, then answers gpuexp's requests until there are no more.
// With a request as a further argument, it has no parent, and makes one call for a profiler.
#include <stdlib.h>
#include <string.h>

#include "base/files.h"
#include "base/text.h"
#include "base/units.h"
#include "device/backend.h"
#include "measure/ceilings.h"
#include "measure/measure.h"
#include "record/machine.h"
#include "workload/survey.h"

static json_t *error_answer(int exit_status, const char *message)
{
    return json_pack("{si ss}", "exit_status", exit_status, "error", text_keep(message));
}

static json_t *hello(const Module *module, const Backend *backend)
{
    return json_pack("{so so ss ss?}", "workload", description_to_json(&module->description), "gpu",
                     fields_to_json(gpu_fields, &backend->gpu), "backend", backend->device.name,
                     "no_gpu_reason", backend->no_gpu_reason);
}

static json_t *buffers_to_json(const Shape *shape)
{
    g_autofree Binding *shaped = g_new0(Binding, 1);
    for (; shaped->buffer_count < MIN(shape->count, MAX_BUFFERS); shaped->buffer_count++)
        shaped->buffers[shaped->buffer_count].declared =
            shape->buffers[shaped->buffer_count].declared;
    return binding_to_json(shaped);
}

// The user's own variants are not in the module, so they are not loaded or asked.
static json_t *answer_survey(Module *module, const json_t *request)
{
    Survey survey = {0};
    Shape shape;
    fields_from_json(case_fields, json_object_get(request, "survey"), &survey.item);
    binding_from_json(json_object_get(request, "binding"), &module->binding);
    const gx_variant *variant = module_variant(module, &survey.item);
    survey.item.skip_reason = shape_point(&shape, module, &survey.item.point);
    survey.block_bytes = shape.block_bytes;
    if (module_has_reference(module))
        survey.reference_bytes = shape_work_bytes(&shape) * MIN(shape.sets, MAX_CHECKED_SETS);
    if (variant && !survey.item.skip_reason) {
        gx_call call;
        survey.item.skip_reason = shape_call(&shape, variant, &survey.item, &call);
        survey.scratch_bytes = call.scratch_bytes;
        memcpy(survey.item.block, call.block, sizeof call.block);
        memcpy(survey.item.grid, call.grid, sizeof call.grid);
    }
    json_t *answer = fields_to_json(survey_fields(), &survey);
    json_object_set_new(answer, "case", fields_to_json(case_fields, &survey.item));
    if (!survey.item.variant)
        json_object_set_new(answer, "shaped", buffers_to_json(&shape));
    return answer;
}

// A test device's clock cannot time real work, so such a device states the CPU's ceilings too.
static json_t *answer_ceilings(Measurer *measurer, const json_t *request)
{
    const Backend *backend = measurer->backend;
    Ceilings ceilings = no_ceilings();
    Cpu cpu = {0};
    fields_from_json(cpu_fields, json_object_get(request, "cpu"), &cpu);
    if (!backend->has_own_clock && json_is_true(json_object_get(request, "bandwidth")))
        ceilings_measure_bandwidth(&measurer->team, &backend->device, &cpu, &ceilings);
    if (!backend->has_own_clock)
        ceilings_measure_arithmetic(&measurer->team, &backend->device, &cpu, &ceilings);
    const char *problem = backend->gpu.name ? backend->device.measure_ceilings(&ceilings) : NULL;
    if (backend->gpu.name && !backend->has_own_clock && !problem)
        problem = ceilings_measure_link(&backend->device, &ceilings);
    return problem ? error_answer(EXIT_ENVIRONMENT, text_format("the GPU failed: %s", problem))
                   : fields_to_json(ceilings_fields, &ceilings);
}

static Task take_task(Measurer *measurer, const json_t *request)
{
    const json_t *task = json_object_get(request, "measure");
    binding_from_json(json_object_get(task, "binding"), &measurer->module->binding);
    return task_from_json(task);
}

static json_t *answer_measure(Measurer *measurer, const json_t *request)
{
    Task task = take_task(measurer, request);
    g_autoptr(GArray) samples_s = g_array_new(FALSE, FALSE, sizeof(double));
    Round round = measure_case(measurer, &task, samples_s);
    json_t *answer = fields_to_json(round_fields, &round);
    json_t *each_s = json_array();
    for (guint i = 0; json_is_true(json_object_get(request, "samples")) && i < samples_s->len; i++)
        json_array_append_new(each_s, json_real(g_array_index(samples_s, double, i)));
    json_object_set_new(answer, "each_s", each_s);
    json_object_set_new(answer, "slow_laps", json_integer(round.slow_laps));
    return answer;
}

static void serve(Parent *parent, Measurer *measurer)
{
    const Backend *backend = measurer->backend;
    json_t *answer = hello(measurer->module, backend);
    for (;;) {
        fflush(NULL); // what a variant printed, in case the next one crashes
        if (backend->has_own_clock)
            json_object_set_new(answer, "own_clock_s", json_real(backend->device.now_s()));
        parent_answer(answer);
        json_decref(answer);
        g_autoptr(json_t) request = parent_next_request(parent);
        if (!request)
            break;
        if (json_object_get(request, "measure"))
            answer = answer_measure(measurer, request);
        else if (json_object_get(request, "survey"))
            answer = answer_survey(measurer->module, request);
        else
            answer = answer_ceilings(measurer, request);
    }
}

static int profile(Measurer *measurer, const char *text)
{
    g_autoptr(json_t) request = json_loads(text, 0, NULL);
    const char *temporary_folder = json_string_value(json_object_get(request, "remove"));
    Task task = take_task(measurer, request);
    task.method.timeout_s = INFINITY; // a profiler takes its time
    const char *lost = task.item.device == GX_GPU ? measurer->backend->no_gpu_reason : NULL;
    Round round =
        lost ? round_without_times(STATUS_SKIPPED, lost) : measure_one_call(measurer, &task);
    printf("%s: %s: %s\n", text_one_line(task.item.id), status_names[round.status],
           round.status == STATUS_OK ? text_format("one call, not warmed up, took %s",
                                                   label_seconds(round.first_call_s).text)
                                     : text_one_line(round.reason));
    if (temporary_folder)
        folder_remove(temporary_folder);
    if (round.status == STATUS_SKIPPED)
        return EXIT_ENVIRONMENT;
    return round.status == STATUS_OK ? EXIT_SUCCESS : EXIT_CASE_FAILED;
}

static bool load(Measurer *measurer, const char *path, const char *loading, GError **error)
{
    Backend *backend = measurer->backend;
    if (strcmp(loading, "late") != 0)
        backend_open_gpu(backend);
    double began_s = backend->device.now_s();
    bool loaded = module_load(measurer->module, path,
                              strcmp(loading, "gpu") == 0 ? backend->module_suffix : NULL, error);
    measurer->host_load_s = backend->device.now_s() - began_s;
    return loaded;
}

int main(int argc, char **argv)
{
    Pulse unwatched = {0};
    Parent parent = {.pulse = &unwatched};
    bool profiles = argc == 5;
    if (!profiles && (argc != 4 || !parent_connect(&parent))) {
        fputs("gpuexp-worker is started by gpuexp; see gpuexp --help\n", stderr);
        return EXIT_BAD_INPUT;
    }
    Backend backend;
    Module module = {0};
    Measurer measurer;
    g_autoptr(GError) error = NULL;
    int status = EXIT_SUCCESS;
    measurer_init(&measurer, &module, &backend, parent.pulse);
    if (!backend_begin(&backend, (int)strtol(argv[2], NULL, 10), &error) ||
        !load(&measurer, argv[1], argv[3], &error)) {
        g_autoptr(json_t) answer = error_answer(status = error->code, error->message);
        if (profiles)
            fprintf(stderr, "%s\n", error->message);
        else
            parent_answer(answer);
    } else if (profiles) {
        status = profile(&measurer, argv[4]);
    } else {
        serve(&parent, &measurer);
    }
    measurer_clear(&measurer);
    module_clear(&module);
    return status;
}
