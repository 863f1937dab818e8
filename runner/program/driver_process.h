// A language's driver: a small program that makes, calls and times a variant in its own process. It
// answers each request with one line. docs/extending.md has the requests.
#ifndef PROGRAM_DRIVER_PROCESS_H
#define PROGRAM_DRIVER_PROCESS_H

#include <stdint.h>

#include "base/fields.h"
#include "record/binding.h"

typedef struct {
    GPid pid; // zero if it is not running
    char *folder;
    int requests, answers;
    double limit_s; // for each answer; zero for none
    bool has_hung;
    GStrv fields;          // of the latest answer
    const char *traceback; // of the latest error, if that had several lines
} DriverProcess;

typedef struct {
    const char *name;
    uint32_t type;
    uint64_t count;
} DriverOutput;

// These give NULL, or what failed. `function` is the JSON that runtime/driven/ describes a variant
// by. Once started, `fields` has the language's name and version.
const char *driver_process_start(DriverProcess *process, const json_t *function, char **environment,
                                 uint32_t threads);
const char *driver_process_ask(DriverProcess *process, const char *request);
const char *driver_process_ask_for(DriverProcess *process, const json_t *fields); // a list of texts
// Adds a DriverOutput for each, and has their elements written to `path`, one after another.
const char *driver_process_outputs(DriverProcess *process, const char *path, GArray *outputs);

enum { DRIVER_SEED_PLACE = 3 }; // in a request for inputs
const char *driver_seed_field(uint64_t seed);

double driver_process_number(const DriverProcess *process, guint index); // NaN if it has none
void driver_process_stop(DriverProcess *process); // it may exit by itself, so that a trace is whole
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(DriverProcess, driver_process_stop)

#endif
