#include "spec/values.h"

#include "base/text.h"

const char *const boolean_words[] = {"false", "true", "no", "yes", "off", "on", NULL};

const char *key_text(const Node *node, const char *what, Problems *problems)
{
    if (!*node->text)
        problem_at(problems, node->origin, "%s needs one value here%s", what,
                   node->kind == NODE_TEXT ? "" : ", not a list or a mapping");
    return *node->text ? node->text : NULL;
}

int key_choice(const Node *node, const char *what, const char *const *names, Problems *problems)
{
    int index = name_index(names, node->text);
    if (key_text(node, what, problems) && index < 0)
        problem_at(problems, node->origin, "unknown %s \"%s\"; %s", what, node->text,
                   name_advice(names, node->text));
    return index;
}

bool key_boolean(const Node *node, Problems *problems)
{
    int index = name_index(boolean_words, node->text);
    if (index < 0)
        problem_at(problems, node->origin, "%s must be true or false", node->key);
    return index % 2 == 1;
}
