// Which of a machine's nvccs builds the user's code.
#ifndef RUNTIME_NATIVE_NVCC_H
#define RUNTIME_NATIVE_NVCC_H

#include "record/gpu.h"

// The first that suits the GPU; or else the first of all, or NULL. With no GPU it runs none.
const char *nvcc_find(const Gpu *gpu);

#endif
