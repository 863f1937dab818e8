// y = 2x on the scripted device, from host functions that each spend their time in another way.
// Tests give this file as a variant's source.
#include "scripted/scripted.h"

#define ARGS long n, const float *x, float *y

typedef struct {
    long n;
    float *x, *y;
} Job;

static void double_all(void *arguments)
{
    const Job *job = arguments;
    for (long i = 0; i < job->n; i++)
        job->y[i] = 2 * job->x[i];
}

static void do_nothing(void *unused)
{
    (void)unused;
}

static void launch_on(ScriptedStream stream, double seconds, ARGS)
{
    Job job = {n, scripted_memory(x), scripted_memory(y)};
    scripted_launch(stream, seconds, double_all, &job, sizeof job);
}

void on_cpu(ARGS)
{
    scripted_spend(1e-9 * (double)n);
    double_all(&(Job){n, (float *)x, y});
}

void plain(ARGS)
{
    launch_on(GIVEN_STREAM, 1e-6, n, x, y);
}

void labours(ARGS)
{
    scripted_shape_launch("void ns::(anonymous namespace)::grind<a::b<4>, int>(float *)", 400, 256);
    launch_on(GIVEN_STREAM, 1e-3, n, x, y);
}

void one_thread(ARGS)
{
    scripted_shape_launch("`serial` <b>", 1, 1);
    launch_on(GIVEN_STREAM, 1e-3, n, x, y);
}

void in_slices(ARGS)
{
    for (int i = 1; i < 200; i++)
        scripted_launch(GIVEN_STREAM, 1e-6, do_nothing, NULL, 0);
    plain(n, x, y);
}

void reads_back(ARGS)
{
    for (int i = 0; i < 50; i++) {
        plain(n, x, y);
        scripted_read_back(8);
    }
}

void waits_at_its_end(ARGS)
{
    plain(n, x, y);
    scripted_wait();
}

void copies(ARGS)
{
    scripted_read_back(1000000);
    plain(n, x, y);
}

void allocates(ARGS)
{
    scripted_allocate_and_free();
    plain(n, x, y);
}

void dawdles(ARGS)
{
    plain(n, x, y);
    scripted_spend(500e-6);
    plain(n, x, y);
}

void on_two_streams(ARGS)
{
    scripted_launch(OTHER_STREAM, 100e-6, do_nothing, NULL, 0);
    launch_on(GIVEN_STREAM, 50e-6, n, x, y);
}

void on_default_stream(ARGS)
{
    launch_on(DEFAULT_STREAM, 1e-6, n, x, y);
}

// Its kernel finds its arrays in one place on the host, which the next call overwrites.
static Job shared_job;

static void double_shared(void *unused)
{
    (void)unused;
    double_all(&shared_job);
}

void shares_its_job(ARGS)
{
    shared_job = (Job){n, scripted_memory(x), scripted_memory(y)};
    scripted_launch(GIVEN_STREAM, 1e-6, double_shared, NULL, 0);
}

// A kernel leaves its work alone if it has the number of one that has run.
static long latest_number;

static void double_once(void *arguments)
{
    const struct {
        Job job;
        long number;
    } *numbered = arguments;
    if (numbered->number > latest_number)
        double_all((Job *)&numbered->job);
    latest_number = numbered->number > latest_number ? numbered->number : latest_number;
}

void numbers_its_calls(ARGS)
{
    static long calls;
    struct {
        Job job;
        long number;
    } numbered = {{n, scripted_memory(x), scripted_memory(y)}, ++calls};
    scripted_launch(GIVEN_STREAM, 1e-6, double_once, &numbered, sizeof numbered);
}

static float *planned_y;

void make_plan(ARGS)
{
    (void)n;
    (void)x;
    planned_y = y;
}

void by_plan(ARGS)
{
    (void)y;
    plain(n, x, planned_y);
}

static long calls_so_far;

// The variants below go wrong only in some of the calls that follow another with no wait.
static int is_queued(void)
{
    return scripted_queued() > 0 && ++calls_so_far % 7 == 0;
}

static void overrun(void *arguments)
{
    ((Job *)arguments)->y[((Job *)arguments)->n] = 0;
}

static void spoil_input(void *arguments)
{
    ((Job *)arguments)->x[0] = -1;
}

static void then_sometimes(ScriptedKernel *fault, ARGS)
{
    int is_faulty = is_queued();
    plain(n, x, y);
    if (is_faulty)
        scripted_launch(GIVEN_STREAM, 1e-6, fault,
                        &(Job){n, scripted_memory(x), scripted_memory(y)}, sizeof(Job));
}

void overruns_when_queued(ARGS)
{
    then_sometimes(overrun, n, x, y);
}

void spoils_when_queued(ARGS)
{
    then_sometimes(spoil_input, n, x, y);
}

void idles_when_queued(ARGS)
{
    if (!is_queued())
        plain(n, x, y);
}
