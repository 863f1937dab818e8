// gpuexp-worker MODULE GPU_ORDINAL cpu|gpu|late: the process in which a workload's code runs.
#include <stdlib.h>

#include "worker/serve.h"

int main(int argc, char **argv)
{
    Server server;
    if (argc == 4 && serve(&server, argv + 1))
        return EXIT_SUCCESS;
    fputs("gpuexp-worker is started by gpuexp; see gpuexp --help\n", stderr);
    return EXIT_BAD_INPUT;
}
