// A file of the user's input data: raw elements, or NumPy's .npy. Only its header is read here.
#ifndef RUNTIME_DATA_FILE_H
#define RUNTIME_DATA_FILE_H

#include <stdint.h>

typedef struct {
    uint64_t count, offset;
    const char *problem; // NULL if it holds elements of the type
} DataFile;

DataFile data_file_inspect(const char *path, uint32_t type);

#endif
