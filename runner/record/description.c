#include "record/description.h"

static const Field description_fields[] = {
    FIELD(Description, name, FIELD_TEXT),
    FIELD(Description, help, FIELD_TEXT),
    FIELD(Description, libraries, FIELD_TEXT),
    FIELD(Description, no_gpu_module_reason, FIELD_TEXT),
    {0},
};

static const Field param_fields[] = {
    FIELD(ParamInfo, name, FIELD_TEXT),    FIELD(ParamInfo, help, FIELD_TEXT),
    FIELD(ParamInfo, preset, FIELD_TEXT),  FIELD(ParamInfo, kind, FIELD_U32),
    FIELD(ParamInfo, min, FIELD_REAL),     FIELD(ParamInfo, max, FIELD_REAL),
    FIELD(ParamInfo, choices, FIELD_TEXT), {0},
};

static const Field variant_fields[] = {
    FIELD(VariantInfo, name, FIELD_TEXT),
    FIELD(VariantInfo, help, FIELD_TEXT),
    FIELD(VariantInfo, device, FIELD_U32),
    FIELD(VariantInfo, flags, FIELD_U32),
    {0},
};

void description_init(Description *description)
{
    *description = (Description){.params = g_array_new(FALSE, TRUE, sizeof(ParamInfo)),
                                 .variants = g_array_new(FALSE, TRUE, sizeof(VariantInfo))};
}

void description_clear(Description *description)
{
    g_clear_pointer(&description->params, g_array_unref);
    g_clear_pointer(&description->variants, g_array_unref);
}

static json_t *list_to_json(const Field *fields, GArray *records)
{
    json_t *list = json_array();
    size_t bytes = g_array_get_element_size(records);
    for (size_t i = 0; i < records->len; i++)
        json_array_append_new(list, fields_to_json(fields, records->data + i * bytes));
    return list;
}

static void list_from_json(const Field *fields, const json_t *list, GArray *records)
{
    size_t bytes = g_array_get_element_size(records);
    g_array_set_size(records, (guint)json_array_size(list));
    for (size_t i = 0; i < records->len; i++)
        fields_from_json(fields, json_array_get(list, i), records->data + i * bytes);
}

json_t *description_to_json(const Description *description)
{
    json_t *object = fields_to_json(description_fields, description);
    json_object_set_new(object, "params", list_to_json(param_fields, description->params));
    json_object_set_new(object, "variants", list_to_json(variant_fields, description->variants));
    return object;
}

void description_from_json(const json_t *object, Description *description)
{
    fields_from_json(description_fields, object, description);
    list_from_json(param_fields, json_object_get(object, "params"), description->params);
    list_from_json(variant_fields, json_object_get(object, "variants"), description->variants);
}

void description_param_names(const Description *description, const char **names)
{
    for (guint i = 0; i < description->params->len; i++)
        *names++ = g_array_index(description->params, ParamInfo, i).name;
    *names = NULL;
}
