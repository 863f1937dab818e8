// A worker's life: it says what it has loaded, then answers gpuexp's requests until there are no
// more.
#ifndef WORKER_SERVE_H
#define WORKER_SERVE_H

#include "measure/server.h"

// `arguments` are MODULE GPU_ORDINAL cpu|gpu|late. Gives false if gpuexp has not started it.
bool serve(Server *server, char *const *arguments);

#endif
