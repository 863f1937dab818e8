#ifndef BASE_FILES_H
#define BASE_FILES_H

#include "base/error.h"

// A path beside the running program, where its worker and modules are. The caller frees it.
char *program_file(const char *relative);
void program_is(const char *path); // in a process of another program's, such as an interpreter

char *file_read(const char *folder, const char *name, GError **error); // the caller frees it

bool files_are_equal(const char *path, const char *other); // and both can be read

// Replaces the file in one step, so that a reader never sees half of it.
bool file_replace(const char *folder, const char *name, const char *content, GError **error);
bool file_append(const char *folder, const char *name, const GString *content, GError **error);

// Short, plain, and unable to lead out of the folder that it is joined to.
bool is_folder_name(const char *name);

// Kept text is UTF-8, so any other path would change in it. A relative one is judged in full.
bool path_is_utf8(const char *path);

// These make the folders that they need.
bool folder_make(const char *path, GError **error);
bool file_copy(const char *from, const char *to, GError **error);
bool folder_copy(const char *from, const char *to, GError **error); // nothing, if it is no folder
void folder_remove(const char *path);                               // with all that is in it

#endif
