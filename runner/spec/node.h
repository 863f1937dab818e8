// A YAML document as a tree whose nodes know where they were written.
#ifndef SPEC_NODE_H
#define SPEC_NODE_H

#include "base/error.h"

typedef enum { NODE_TEXT, NODE_LIST, NODE_MAP } NodeKind;

typedef struct {
    const char *source;  // a file's name, or a --set option
    size_t line, column; // zero where there is none
} Origin;

const char *origin_text(Origin origin); // "sweep.yaml:7:3"

typedef struct Node Node;
struct Node {
    NodeKind kind;
    Origin origin;
    const char *text;    // "" for a list or a map
    GPtrArray *children; // of Node; a map's are its values
    const char *key;     // in a map
    Origin key_origin;
};

Node *node_new(NodeKind kind, const char *text, Origin origin);
Node *node_copy(const Node *node);
void node_free(Node *node);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Node, node_free)

static inline size_t node_count(const Node *node)
{
    return node && node->children ? node->children->len : 0;
}

static inline Node *node_child(const Node *node, size_t index)
{
    return g_ptr_array_index(node->children, index);
}

// A list's items; any other node is its own only item.
static inline size_t node_item_count(const Node *node)
{
    return node->kind == NODE_LIST ? node_count(node) : 1;
}

static inline const Node *node_item(const Node *node, size_t index)
{
    return node->kind == NODE_LIST ? node_child(node, index) : node;
}

// Keys and words match in any letter case.
Node *node_get(const Node *map, const char *key);
void node_put(Node *map, const char *key, Node *value); // takes `value`, and replaces any other
bool node_is(const Node *node, const char *word);

// A spec's mistakes, a line each, gathered so that all are reported at once.
typedef struct {
    GArray *reported; // the first few
    size_t count;
    size_t range_values;  // of all the ranges read so far, which share one limit
    const char *warnings; // of what is allowed but likely a slip, a line each; or NULL
    size_t warning_count;
} Problems;

void problem_at(Problems *problems, Origin origin, const char *format, ...) G_GNUC_PRINTF(3, 4);
void problems_warn_at(Problems *problems, Origin origin, const char *message);
// Gives true if there are none. Otherwise moves them into `error`, in the file's order.
bool problems_none(Problems *problems, GError **error);
// There are so many that a long list need not be read to its end.
bool problems_overflow(const Problems *problems);

// Reports each key of `map` that is not among `names`.
void node_check_keys(const Node *map, const char *const *names, const char *what,
                     Problems *problems);

#endif
