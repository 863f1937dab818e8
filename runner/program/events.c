#include "program/events.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/files.h"
#include "base/text.h"
#include "record/whole_program.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(FILE, fclose)

enum { LONGEST_NAME = 1 << 20 };

// One process's file.
typedef struct {
    Events *events;
    guint first_event, first_name;
    GArray *memory;     // of Event: what was allocated and released
    GArray *contexts;   // of int64_t: when each was made
    GHashTable *copies; // the kind and the traits of each on the GPU, by its request
    bool has_ended;
} Reader;

const char *events_begin(Events *events, GStrv *environment)
{
    g_autofree char *library = program_file("gpuexp-trace.so");
    g_autoptr(GError) cause = NULL;
    *events = (Events){NULL, g_array_new(FALSE, FALSE, sizeof(Event)), g_ptr_array_new()};
    g_ptr_array_add(events->names, "");
    if (!g_file_test(library, G_FILE_TEST_EXISTS))
        return "gpuexp was built without CUPTI's header, cupti.h";
    if (!(events->folder = g_dir_make_tmp("gpuexp-XXXXXX", &cause)))
        return text_keep(cause->message);
    *environment = g_environ_setenv(*environment, "CUDA_INJECTION64_PATH", library, TRUE);
    *environment = g_environ_setenv(*environment, EVENTS_FOLDER_VARIABLE, events->folder, TRUE);
    return NULL;
}

void events_clear(Events *events)
{
    if (events->folder)
        folder_remove(events->folder);
    g_clear_pointer(&events->folder, g_free);
    g_clear_pointer(&events->all, g_array_unref);
    g_clear_pointer(&events->names, g_ptr_array_unref);
}

static bool read_name(FILE *file, uint64_t length, GPtrArray *names)
{
    g_autofree char *name = length <= LONGEST_NAME ? g_malloc0(length + 1) : NULL;
    if (!name || fread(name, 1, length, file) != length)
        return false;
    g_ptr_array_add(names, (char *)text_keep(name));
    return true;
}

static void take(Reader *reader, Event event)
{
    event.process = reader->events->processes;
    reader->has_ended |= event.kind == EVENT_TRACER_END;
    if ((event.kind == EVENT_UPLOAD || event.kind == EVENT_DOWNLOAD) &&
        event.amount < SMALL_COPY_BYTES)
        event.traits |= EVENT_IS_SMALL;
    if (event.kind >= EVENT_DEVICE_COPY && event.kind <= EVENT_DOWNLOAD)
        g_hash_table_insert(reader->copies, GUINT_TO_POINTER(event.request),
                            GUINT_TO_POINTER(event.kind | event.traits << 8));
    if (event.kind == EVENT_CONTEXT)
        g_array_append_val(reader->contexts, event.start_ns);
    else if (event.kind >= SPAN_KIND_COUNT)
        g_array_append_val(reader->memory, event);
    else if (event.start_ns != 0)
        g_array_append_val(reader->events->all, event);
    else
        reader->events->unfinished += event.kind == EVENT_KERNEL;
}

static const char *read_events(Reader *reader, FILE *file)
{
    GPtrArray *names = reader->events->names;
    for (Event event; fread(&event, sizeof event, 1, file) == 1;) {
        event.name += event.name ? reader->first_name - 1 : 0;
        if (event.kind > EVENT_REFUSED || event.name >= names->len ||
            (event.kind == EVENT_NAME && !read_name(file, event.amount, names)))
            break;
        if (event.kind == EVENT_REFUSED)
            return names->pdata[event.name];
        if (event.kind == EVENT_TRACER_END && event.amount > 0)
            return "CUPTI dropped records";
        if (event.kind != EVENT_NAME)
            take(reader, event);
    }
    return reader->has_ended ? NULL
                             : "a process that used CUDA was killed, or left by _exit or exec, or "
                               "the temporary folder is full, so its records were lost";
}

// A call comes before those inside it.
static int compare_starts(const void *a, const void *b)
{
    const Event *first = a;
    const Event *second = b;
    if (first->start_ns != second->start_ns)
        return first->start_ns < second->start_ns ? -1 : 1;
    return (first->end_ns < second->end_ns) - (first->end_ns > second->end_ns);
}

static uint64_t peak_of(GArray *memory)
{
    g_autoptr(GHashTable) held = g_hash_table_new(g_int64_hash, g_int64_equal);
    uint64_t bytes = 0;
    uint64_t peak = 0;
    g_array_sort(memory, compare_starts);
    for (guint i = 0; i < memory->len; i++) {
        Event *event = &g_array_index(memory, Event, i);
        const Event *earlier = g_hash_table_lookup(held, &event->address);
        bytes -= earlier ? earlier->amount : 0;
        g_hash_table_remove(held, &event->address);
        if (event->kind == EVENT_ALLOCATED) {
            g_hash_table_insert(held, &event->address, event);
            peak = MAX(peak, bytes + event->amount);
            bytes += event->amount;
        }
    }
    return peak;
}

// A copy within the GPU never holds the host, and one into pageable memory always does.
static void follow_copy(const Reader *reader, Event *call, uint32_t request)
{
    unsigned copy =
        GPOINTER_TO_UINT(g_hash_table_lookup(reader->copies, GUINT_TO_POINTER(request)));
    EventKind kind = copy & 0xFF;
    if (kind == EVENT_DEVICE_COPY)
        call->traits &= ~EVENT_HOLDS;
    if (kind == EVENT_UPLOAD || kind == EVENT_DOWNLOAD) {
        call->kind = kind == EVENT_UPLOAD ? EVENT_UPLOADING : EVENT_DOWNLOADING;
        call->traits |= copy >> 8;
    }
}

// The runtime makes its context inside whichever call first needs one.
static bool starts_cuda(const Reader *reader, const Event *call)
{
    for (guint i = 0; i < reader->contexts->len; i++) {
        int64_t made_ns = g_array_index(reader->contexts, int64_t, i);
        if (call->start_ns <= made_ns &&
            (made_ns <= call->end_ns || (i == 0 && call->kind == EVENT_ASKING)))
            return true;
    }
    return false;
}

// Such a call's time is the start's. What it was called for still counts, as a moment at its end.
static void take_as_start(Event *call, GArray *added)
{
    Event own = *call;
    own.start_ns = --own.end_ns; // so that it sorts before the next call
    if (own.kind != EVENT_STARTING)
        g_array_append_val(added, own);
    call->kind = EVENT_STARTING;
}

// Finds the calls inside others, the way of each copy, and all that belongs to CUDA's start. The
// driver goes on starting after it has loaded the tracer, until its first call can be recorded.
static void classify_calls(const Reader *reader)
{
    const Events *events = reader->events;
    g_autoptr(GHashTable) outermost = g_hash_table_new(NULL, NULL); // on each thread
    g_autoptr(GArray) added = g_array_new(FALSE, FALSE, sizeof(Event));
    Event start = {EVENT_STARTING, EVENT_IS_INNER, .process = events->processes};
    for (guint i = reader->first_event; i < events->all->len; i++) {
        Event *call = events_at(events, i);
        if (call->kind == EVENT_TRACER_BEGIN)
            start.start_ns = call->end_ns;
        if (call->kind < EVENT_STARTING || call->traits & EVENT_IS_INNER)
            continue;
        if (start.start_ns && !start.end_ns)
            start.end_ns = MAX(call->start_ns, start.start_ns);
        Event *outer = g_hash_table_lookup(outermost, GUINT_TO_POINTER(call->thread));
        if (outer && call->start_ns < outer->end_ns)
            call->traits |= EVENT_IS_INNER;
        else
            g_hash_table_insert(outermost, GUINT_TO_POINTER(call->thread), outer = call);
        if (outer->kind == EVENT_COPYING)
            follow_copy(reader, outer, call->request);
        if (outer == call && starts_cuda(reader, call))
            take_as_start(call, added);
    }
    if (start.end_ns)
        g_array_append_val(added, start);
    g_array_append_vals(events->all, added->data, added->len);
}

static const char *read_process(Events *events, const char *path)
{
    g_autoptr(FILE) file = fopen(path, "re");
    g_autoptr(GArray) memory = g_array_new(FALSE, FALSE, sizeof(Event));
    g_autoptr(GArray) contexts = g_array_new(FALSE, FALSE, sizeof(int64_t));
    g_autoptr(GHashTable) copies = g_hash_table_new(NULL, NULL);
    Reader reader = {events, events->all->len, events->names->len, memory, contexts, copies};
    const char *problem = file ? read_events(&reader, file) : "its records cannot be read";
    if (problem)
        return problem;
    qsort(events_at(events, reader.first_event), events->all->len - reader.first_event,
          sizeof(Event), compare_starts);
    classify_calls(&reader);
    uint64_t peak_bytes = peak_of(memory);
    events->peak_bytes = MAX(events->peak_bytes, peak_bytes);
    events->processes++;
    return NULL;
}

const char *events_read(Events *events)
{
    g_autoptr(GDir) listing = g_dir_open(events->folder, 0, NULL);
    const char *problem = NULL;
    for (const char *name; listing && !problem && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(events->folder, name, NULL);
        problem = read_process(events, path);
    }
    g_array_sort(events->all, compare_starts);
    return problem;
}

bool events_have_gpu_work(const Events *events)
{
    for (guint i = 0; i < events->all->len; i++)
        if (event_is_on_gpu(events_at(events, i)))
            return true;
    return events->unfinished > 0;
}
