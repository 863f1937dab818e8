#include "base/fields.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/text.h"
#include "base/units.h"

#define MEMBER(Type, field, record) (*(Type *)((char *)(record) + (field)->offset))

static json_t *member_to_json(const Field *field, const void *record)
{
    switch (field->type) {
    case FIELD_TEXT:
        return json_string(MEMBER(const char *, field, record));
    case FIELD_CHOICE:
        return json_string(field->choices[MEMBER(uint32_t, field, record)]);
    case FIELD_U32:
    case FIELD_POSITIVE:
        return json_integer(MEMBER(uint32_t, field, record));
    case FIELD_U64:
        return json_integer((json_int_t)MEMBER(uint64_t, field, record));
    case FIELD_REAL:
    case FIELD_MEASURED:
        return json_real(MEMBER(double, field, record));
    case FIELD_CODED:
        return json_string(field->codec->to_text(&MEMBER(char, field, record)));
    case FIELD_TEXTS:
        break;
    }
    json_t *list = json_array();
    for (const char **text = &MEMBER(const char *, field, record); *text; text++)
        json_array_append_new(list, json_string(*text));
    return list;
}

static bool is_same_member(const Field *field, const void *record, const void *other)
{
    static const size_t bytes[] = {
        [FIELD_TEXT] = sizeof(char *),     [FIELD_CHOICE] = sizeof(uint32_t),
        [FIELD_U32] = sizeof(uint32_t),    [FIELD_POSITIVE] = sizeof(uint32_t),
        [FIELD_U64] = sizeof(uint64_t),    [FIELD_REAL] = sizeof(double),
        [FIELD_MEASURED] = sizeof(double), [FIELD_TEXTS] = MAX_FIELD_TEXTS * sizeof(char *)};
    return memcmp(&MEMBER(char, field, record), &MEMBER(char, field, other),
                  field->codec ? field->codec->bytes : bytes[field->type]) == 0;
}

json_t *fields_to_json(const Field *fields, const void *record)
{
    return fields_changes_to_json(fields, record, NULL);
}

json_t *fields_changes_to_json(const Field *fields, const void *record, const void *before)
{
    json_t *object = json_object();
    for (const Field *field = fields; field->name; field++) {
        if (before && is_same_member(field, record, before))
            continue;
        json_t *value = member_to_json(field, record); // NULL for no text, and for NaN
        json_object_set_new(object, field->name, value ? value : json_null());
    }
    return object;
}

static bool texts_from_json(const json_t *list, const char **texts)
{
    size_t count = json_array_size(list);
    if (!json_is_array(list) || count >= MAX_FIELD_TEXTS)
        return false;
    for (size_t i = 0; i < MAX_FIELD_TEXTS; i++) {
        texts[i] = text_keep(json_string_value(json_array_get(list, i)));
        if (i < count && !texts[i])
            return false;
    }
    return true;
}

static bool member_from_json(const Field *field, const json_t *value, void *record)
{
    if (field->type == FIELD_TEXTS)
        return texts_from_json(value, &MEMBER(const char *, field, record));
    if (json_is_null(value))
        return field_from_text(field, "", record);
    if (field->type == FIELD_TEXT || field->type == FIELD_CHOICE || field->type == FIELD_CODED)
        return json_is_string(value) && field_from_text(field, json_string_value(value), record);
    if (field->type == FIELD_REAL || field->type == FIELD_MEASURED) {
        MEMBER(double, field, record) = json_number_value(value);
        return json_is_number(value);
    }
    if (field->type == FIELD_U64)
        MEMBER(uint64_t, field, record) = (uint64_t)json_integer_value(value);
    else
        MEMBER(uint32_t, field, record) = (uint32_t)json_integer_value(value);
    return json_is_integer(value) &&
           (field->type == FIELD_U64 || (uint64_t)json_integer_value(value) <= UINT32_MAX);
}

const char *fields_from_json(const Field *fields, const json_t *object, void *record)
{
    for (const Field *field = fields; field->name; field++) {
        const json_t *value = json_object_get(object, field->name);
        if (value && !member_from_json(field, value, record))
            return field->name;
    }
    return NULL;
}

Field *fields_expand(const Field *fields, const char *const *names)
{
    GArray *expanded = g_array_new(TRUE, TRUE, sizeof(Field));
    for (const Field *field = fields; field->name; field++) {
        if (field->type != FIELD_TEXTS)
            g_array_append_vals(expanded, field, 1);
        for (size_t i = 0; field->type == FIELD_TEXTS && names[i]; i++) {
            Field one = {text_format("%s_%s", field->name, names[i]), FIELD_TEXT,
                         field->offset + i * sizeof(const char *), NULL};
            g_array_append_val(expanded, one);
        }
    }
    return (Field *)g_array_free(expanded, FALSE);
}

void field_to_text(const Field *field, const void *record, GString *text)
{
    char number[G_ASCII_DTOSTR_BUF_SIZE];
    g_string_truncate(text, 0);
    const char *own = field->type == FIELD_TEXT ? MEMBER(const char *, field, record)
                      : field->codec ? field->codec->to_text(&MEMBER(char, field, record))
                                     : NULL;
    if (own)
        g_string_append(text, own);
    else if (field->type == FIELD_CHOICE)
        g_string_append(text, field->choices[MEMBER(uint32_t, field, record)]);
    else if (field->type == FIELD_U32 ||
             (field->type == FIELD_POSITIVE && MEMBER(uint32_t, field, record) > 0))
        g_string_append_printf(text, "%" PRIu32, MEMBER(uint32_t, field, record));
    else if (field->type == FIELD_U64)
        g_string_append_printf(text, "%" PRIu64, MEMBER(uint64_t, field, record));
    else if (field->type == FIELD_REAL && isfinite(MEMBER(double, field, record)))
        g_string_append(text, label_exact(MEMBER(double, field, record)).text);
    else if (field->type == FIELD_MEASURED && isfinite(MEMBER(double, field, record)))
        g_string_append(
            text, g_ascii_formatd(number, sizeof number, "%.7g", MEMBER(double, field, record)));
}

static bool real_from_text(const char *text, double *value)
{
    char *end = NULL;
    *value = *text ? g_ascii_strtod(text, &end) : NAN;
    return !*text || (!*end && isfinite(*value));
}

bool field_from_text(const Field *field, const char *text, void *record)
{
    guint64 whole = 0;
    if (field->codec) {
        field->codec->from_text(text, &MEMBER(char, field, record));
        return true;
    }
    if (field->type == FIELD_TEXT) {
        MEMBER(const char *, field, record) = *text ? text_keep(text) : NULL;
        return true;
    }
    if (field->type == FIELD_REAL || field->type == FIELD_MEASURED)
        return real_from_text(text, &MEMBER(double, field, record));
    if (field->type == FIELD_CHOICE) {
        int index = name_index(field->choices, text);
        MEMBER(uint32_t, field, record) = (uint32_t)MAX(index, 0);
        return index >= 0;
    }
    guint64 most = field->type == FIELD_U64 ? UINT64_MAX : UINT32_MAX;
    bool is_empty = field->type == FIELD_POSITIVE && !*text;
    if (!is_empty && !g_ascii_string_to_unsigned(text, 10, 0, most, &whole, NULL))
        return false;
    if (field->type == FIELD_U64)
        MEMBER(uint64_t, field, record) = whole;
    else
        MEMBER(uint32_t, field, record) = (uint32_t)whole;
    return true;
}
