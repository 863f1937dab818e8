// YAML text to a tree, and back.
#ifndef SPEC_DOCUMENT_H
#define SPEC_DOCUMENT_H

#include "spec/node.h"

// Expands aliases and merge keys. Gives NULL after a problem that leaves no tree to read.
Node *document_parse(const char *text, size_t length, const char *source, Problems *problems);
Node *document_load(const char *path, Problems *problems);

// The caller frees the text.
char *document_write(const Node *root);

#endif
