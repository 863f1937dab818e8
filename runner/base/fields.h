// One table for each record names its members, and drives both its JSON and its CSV form.
#ifndef BASE_FIELDS_H
#define BASE_FIELDS_H

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

typedef enum {
    FIELD_TEXT,     // const char *, interned; NULL is empty
    FIELD_CHOICE,   // an enum or uint32_t, written as its name
    FIELD_U32,      // uint32_t
    FIELD_POSITIVE, // uint32_t; zero is empty
    FIELD_U64,      // uint64_t
    FIELD_REAL,     // double; NaN is empty
    FIELD_MEASURED, // the same, with seven figures in CSV
    FIELD_TEXTS,    // const char *[MAX_FIELD_TEXTS], ended by NULL; in CSV a column each
    FIELD_CODED,    // a type of its own, which a Codec writes as one text
} FieldType;

enum { MAX_FIELD_TEXTS = 17 };

typedef struct {
    size_t bytes;
    const char *(*to_text)(const void *member); // NULL is empty
    void (*from_text)(const char *text, void *member);
} Codec;

typedef struct {
    const char *name; // NULL ends a table
    FieldType type;
    size_t offset;
    const char *const *choices;
    bool is_optional; // a column that older run folders lack, and that then reads as empty
    const Codec *codec;
} Field;

// clang-format off
#define FIELD(Record, member, type) {#member, type, offsetof(Record, member), NULL}
#define FIELD_AS(name, Record, member, type) {name, type, offsetof(Record, member), NULL}
#define FIELD_OF(Record, member, names) {#member, FIELD_CHOICE, offsetof(Record, member), names}
#define FIELD_ADDED(name, Record, member, type) {name, type, offsetof(Record, member), NULL, true}
#define FIELD_BY(codec, Record, member) {#member, FIELD_CODED, offsetof(Record, member), NULL, false, &(codec)}
// clang-format on

json_t *fields_to_json(const Field *fields, const void *record);
// Only the members that differ from those of `before`, for a reader that has that already.
json_t *fields_changes_to_json(const Field *fields, const void *record, const void *before);
// Members that the object lacks are left as they are. Gives NULL, or the name of a bad one.
const char *fields_from_json(const Field *fields, const json_t *object, void *record);

// A copy of the table with FIELD_TEXTS as one FIELD_TEXT for each name, after the field's own.
Field *fields_expand(const Field *fields, const char *const *names);

void field_to_text(const Field *field, const void *record, GString *text);
bool field_from_text(const Field *field, const char *text, void *record);

#endif
