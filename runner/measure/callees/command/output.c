#include "measure/callees/command/output.h"

#include <fcntl.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>

#include "base/statistics.h"
#include "base/text.h"
#include "base/units.h"
#include "measure/blame.h"
#include "measure/cast.h"
#include "record/npy.h"

#define PRINTED_TOLERANCE 1e-4 // a guess: ten units in the last of the six digits that %g prints
#define ROUNDING_REACHES 0.02  // a guess: a larger difference gets no advice to tolerate it
#define SEPARATORS " \t\r\n,;:=()[]"

void output_make_stale(const CommandCall *call)
{
    if (call->output_file)
        utimensat(AT_FDCWD, call->output_file, (struct timespec[]){{0, UTIME_OMIT}, {0, 0}}, 0);
}

// Every group of every match, a line each; or each whole match, if there are no groups.
static void add_matches(GString *found, const char *pattern, const char *text, size_t length)
{
    g_autoptr(GRegex) regex =
        g_regex_new(pattern, G_REGEX_RAW | G_REGEX_MULTILINE | G_REGEX_NEWLINE_ANYCRLF, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    int groups = g_regex_get_capture_count(regex);
    for (g_regex_match_full(regex, text ? text : "", (gssize)length, 0, 0, &match, NULL);
         g_match_info_matches(match); g_match_info_next(match, NULL))
        for (int group = groups > 0; group <= groups; group++) {
            g_autofree char *part = g_match_info_fetch(match, group);
            g_string_append_printf(found, "%s\n", part ? part : "");
        }
}

const char *output_take(const CommandCall *call, const ProgramRun *run, GBytes **output)
{
    struct stat status;
    g_autofree char *content = NULL;
    gsize length = run->output->len;
    g_autofree char *name = call->output_file ? g_path_get_basename(call->output_file) : NULL;
    if (name && (stat(call->output_file, &status) != 0 || status.st_mtime == 0 ||
                 !g_file_get_contents(call->output_file, &content, &length, NULL)))
        return text_format("it did not write %s", name);
    if (!name && run->is_cut)
        return text_format("it printed over %s, which is too much to compare; let it write a file",
                           label_bytes(MOST_OUTPUT_BYTES).text);
    if (!call->output_pattern) {
        *output = g_bytes_new_take(g_steal_pointer(&content), length);
        return length > 0 ? NULL : text_format("%s is empty", name);
    }
    GString *found = g_string_new("");
    add_matches(found, call->output_pattern, name ? content : run->output->str, length);
    bool has_any = strspn(found->str, SEPARATORS) < found->len;
    *output = g_string_free_to_bytes(found);
    return has_any ? NULL
                   : text_format("nothing %s%s matches '%s'", name ? "in " : "that it printed",
                                 name ? name : "", call->output_pattern);
}

// Fortran may write the exponent with a D.
static bool read_number(const char *word, double *number)
{
    char plain[80];
    char *end = NULL;
    if (g_strlcpy(plain, word, sizeof plain) >= sizeof plain || strpbrk(plain, "xX"))
        return false;
    *number = g_ascii_strtod(g_strdelimit(plain, "dD", 'e'), &end);
    return end > plain && !*end;
}

double output_reported_s(const CommandCall *call, const ProgramRun *run)
{
    g_autoptr(GString) found = g_string_new("");
    g_autoptr(GArray) times = g_array_new(FALSE, FALSE, sizeof(double));
    add_matches(found, call->time_pattern, run->output->str, run->output->len);
    add_matches(found, call->time_pattern, run->errors->str, run->errors->len);
    g_autoptr(GRegex) regex = g_regex_new(call->time_pattern, G_REGEX_RAW, 0, NULL);
    g_auto(GStrv) lines = g_strsplit(found->str, "\n", -1);
    for (guint i = 0, count = g_strv_length(lines); i < count;
         i += g_regex_get_capture_count(regex)) {
        double time = 0;
        if (read_number(g_strstrip(lines[i]), &time) && time >= 0)
            g_array_append_val(times, time);
    }
    return median_of((const double *)times->data, times->len) * call->unit_s;
}

static const char *compare_numbers(const Outputs *outputs, const char *reference)
{
    Difference difference = elements_compare(outputs);
    return difference.wrong > 0
               ? blame_difference(outputs, &difference, reference, NAN, &(double){0})
               : NULL;
}

static gx_buffer buffer_for(const CommandCall *call, uint32_t type, uint64_t count)
{
    return (gx_buffer){.name = "output",
                       .type = type,
                       .role = GX_INOUT,
                       .count = count,
                       .tolerance = call->tolerance,
                       .abs_tol = call->abs_tol,
                       .rel_tol = call->rel_tol};
}

// The words point into `text`.
static GPtrArray *words_in(char *text)
{
    GPtrArray *words = g_ptr_array_new();
    char *rest = NULL;
    for (char *word = strtok_r(text, SEPARATORS, &rest); word;
         word = strtok_r(NULL, SEPARATORS, &rest))
        g_ptr_array_add(words, word);
    return words;
}

// Its digits from the first that counts; or NULL if it is no whole number.
static const char *digits_of(const char *word)
{
    word += *word == '-' || *word == '+';
    return word[strspn(word, G_CSET_DIGITS)] ? NULL : word + strspn(word, "0");
}

// What a pattern picks out may be of any sizes, so each number is its own scale. A file's numbers
// are taken for one array.
static const char *compare_words(const CommandCall *call, const GPtrArray *got,
                                 const GPtrArray *want, const char *reference)
{
    gx_buffer buffer = buffer_for(call, GX_F64, want->len);
    bool has_tolerance = call->tolerance > 0 || call->abs_tol > 0 || call->rel_tol > 0;
    g_autofree double *ours = g_new0(double, want->len + 1);
    g_autofree double *theirs = g_new0(double, want->len + 1);
    if (got->len != want->len)
        return text_format("its output has %s, and that of %s has %u",
                           text_counted(got->len, "value"), reference, want->len);
    for (guint i = 0; i < want->len; i++) {
        const char *own = got->pdata[i];
        const char *other = want->pdata[i];
        bool are_numbers = read_number(own, &ours[i]) && read_number(other, &theirs[i]);
        bool are_whole = are_numbers && digits_of(own) && digits_of(other) && !has_tolerance;
        bool is_right = g_str_equal(own, other);
        if (are_whole)
            is_right = ours[i] == theirs[i] && g_str_equal(digits_of(own), digits_of(other));
        else if (are_numbers)
            is_right = !call->output_pattern ||
                       elements_compare(&(Outputs){&buffer, &ours[i], &theirs[i], 1,
                                                   .leeway = {PRINTED_TOLERANCE}})
                               .wrong == 0;
        if (!is_right)
            return text_one_line(
                text_format("value %u of its output is %.40s, and %s gives %.40s%s", i + 1, own,
                            reference, other,
                            are_numbers && !has_tolerance &&
                                    fabs(ours[i] - theirs[i]) <= ROUNDING_REACHES * fabs(theirs[i])
                                ? "; if that is only rounding, give the workload a tolerance"
                                : ""));
        if (are_whole || !are_numbers)
            ours[i] = theirs[i] = 0;
    }
    return call->output_pattern ? NULL
                                : compare_numbers(&(Outputs){&buffer, ours, theirs, want->len,
                                                             .leeway = {PRINTED_TOLERANCE}},
                                                  reference);
}

typedef struct {
    NpyHeader header;
    uint32_t type;
    void *elements; // NULL if the file is not whole, or holds no plain numbers
} Array;

static void array_clear(Array *array)
{
    g_free(array->elements);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Array, array_clear)

static Array read_array(GBytes *file)
{
    gsize length = 0;
    const char *bytes = g_bytes_get_data(file, &length);
    Array array = {{"it is no .npy file"}};
    if (npy_has_signature(bytes, length))
        array.header = npy_read_header(bytes, length);
    array.type = array.header.problem ? TYPE_COUNT : npy_type_of(array.header.dtype);
    if (array.type < TYPE_COUNT && npy_is_whole(&array.header, length, array.type)) {
        array.elements = g_malloc(length);
        npy_read_elements(&array.header, bytes, array.type, array.elements);
    }
    return array;
}

static const char *compare_arrays(const CommandCall *call, const Array *got, const Array *want,
                                  const char *reference)
{
    uint64_t count = want->header.count;
    gx_buffer buffer = buffer_for(call, want->type, count);
    uint32_t narrower = cast_narrower(got->type, want->type);
    g_autofree void *cast = g_malloc(count * gx_type_bytes(want->type) + 1);
    if (!got->elements)
        return "its file is no whole .npy file of plain numbers";
    if (got->header.count != count)
        return text_format("its file has %s, and that of %s has %s",
                           text_counted(got->header.count, "element"), reference,
                           label_exact((double)count).text);
    if (!cast_numbers(cast, want->type, (Numbers){got->elements, got->type, count}))
        return text_format("its file has values that are no %s, as those of %s are",
                           type_names[want->type], reference);
    return compare_numbers(
        &(Outputs){&buffer, cast, want->elements, count,
                   .leeway = {narrower ? elements_usual_tolerance(narrower) : 0}},
        reference);
}

// NULL unless it is text.
static char *as_text(const CommandCall *call, GBytes *output)
{
    gsize length = 0;
    const char *bytes = g_bytes_get_data(output, &length);
    return call->output_pattern || g_utf8_validate_len(bytes, length, NULL)
               ? g_strndup(bytes, length)
               : NULL;
}

const char *output_compare(const CommandCall *call, GBytes *got, GBytes *want,
                           const char *reference)
{
    if (g_bytes_equal(got, want))
        return NULL;
    g_auto(Array) theirs = read_array(want);
    if (theirs.elements) {
        g_auto(Array) ours = read_array(got);
        return compare_arrays(call, &ours, &theirs, reference);
    }
    g_autofree char *own = as_text(call, got);
    g_autofree char *other = as_text(call, want);
    if (!own || !other)
        return text_format("its file is not byte for byte that of %s; to allow for rounding, write "
                           "a .npy file or text",
                           reference);
    g_autoptr(GPtrArray) own_words = words_in(own);
    g_autoptr(GPtrArray) other_words = words_in(other);
    return compare_words(call, own_words, other_words, reference);
}
