#include "spec/node.h"

#include "base/text.h"

enum { MAX_REPORTED = 20, MAX_SOUGHT = 100 };

Node *node_new(NodeKind kind, const char *text, Origin origin)
{
    Node *node = g_new0(Node, 1);
    *node = (Node){.kind = kind, .origin = origin, .text = text_keep(text), .key_origin = origin};
    if (kind != NODE_TEXT)
        node->children = g_ptr_array_new_with_free_func((GDestroyNotify)node_free);
    return node;
}

Node *node_copy(const Node *node)
{
    Node *copy = node_new(node->kind, NULL, node->origin);
    copy->text = node->text;
    copy->key = node->key;
    copy->key_origin = node->key_origin;
    for (size_t i = 0; i < node_count(node); i++)
        g_ptr_array_add(copy->children, node_copy(node_child(node, i)));
    return copy;
}

void node_free(Node *node)
{
    if (node && node->children)
        g_ptr_array_unref(node->children);
    g_free(node);
}

Node *node_get(const Node *map, const char *key)
{
    for (size_t i = 0; i < node_count(map) && map->kind == NODE_MAP; i++)
        if (g_ascii_strcasecmp(node_child(map, i)->key, key) == 0)
            return node_child(map, i);
    return NULL;
}

void node_put(Node *map, const char *key, Node *value)
{
    value->key = text_keep(key);
    g_ptr_array_remove(map->children, node_get(map, key));
    g_ptr_array_add(map->children, value);
}

bool node_is(const Node *node, const char *word)
{
    return node && node->kind == NODE_TEXT && g_ascii_strcasecmp(node->text, word) == 0;
}

typedef struct {
    Origin origin;
    const char *message;
} Problem;

void problem_at(Problems *problems, Origin origin, const char *format, ...)
{
    if (++problems->count > MAX_REPORTED)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (!problems->reported)
        problems->reported = g_array_new(FALSE, FALSE, sizeof(Problem));
    Problem problem = {origin, text_one_line(message)};
    g_array_append_val(problems->reported, problem);
}

const char *origin_text(Origin origin)
{
    const char *source = text_one_line(origin.source);
    return origin.line ? text_format("%s:%zu:%zu", source, origin.line, origin.column) : source;
}

void problems_warn_at(Problems *problems, Origin origin, const char *message)
{
    if (++problems->warning_count <= MAX_REPORTED)
        problems->warnings = text_add_word(
            problems->warnings, "\n",
            text_format("%s: warning: %s", origin_text(origin), text_one_line(message)));
}

static int compare_places(const void *a, const void *b)
{
    Origin first = ((const Problem *)a)->origin;
    Origin second = ((const Problem *)b)->origin;
    if (first.line != second.line)
        return first.line < second.line ? -1 : 1;
    return (first.column > second.column) - (first.column < second.column);
}

bool problems_none(Problems *problems, GError **error)
{
    g_autoptr(GArray) reported = g_steal_pointer(&problems->reported);
    if (!reported)
        return true;
    g_autoptr(GString) lines = g_string_new("");
    g_array_sort(reported, compare_places);
    for (guint i = 0; i < reported->len; i++) {
        const Problem *problem = &g_array_index(reported, Problem, i);
        g_string_append_printf(lines, "%s%s: %s", i ? "\n" : "", origin_text(problem->origin),
                               problem->message);
    }
    if (problems->count > MAX_REPORTED)
        g_string_append_printf(lines, "\nand %s%zu more",
                               problems_overflow(problems) ? "at least " : "",
                               problems->count - MAX_REPORTED);
    problems->count = 0;
    return FAIL_LINES(error, EXIT_BAD_INPUT, "%s", lines->str);
}

bool problems_overflow(const Problems *problems)
{
    return problems->count >= MAX_SOUGHT;
}

void node_check_keys(const Node *map, const char *const *names, const char *what,
                     Problems *problems)
{
    for (size_t i = 0; i < node_count(map) && !problems_overflow(problems); i++) {
        const Node *child = node_child(map, i);
        if (name_index(names, child->key) < 0)
            problem_at(problems, child->key_origin, "unknown %s \"%s\"; %s", what, child->key,
                       name_advice(names, child->key));
    }
}
