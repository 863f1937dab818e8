// The tables of keys as a JSON Schema, for editors.
#ifndef SPEC_SCHEMA_H
#define SPEC_SCHEMA_H

#include "base/fields.h"

json_t *schema_new(void);

#endif
