// The elements that a data file is said to hold lie inside it.
#include "fuzz.h"
#include "gpuexp.h"
#include "runtime/data_file.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    static const uint32_t types[] = {GX_U8, GX_F32, GX_I64};
    const char *path = fuzz_file(bytes, length);
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++) {
        DataFile file = data_file_inspect(path, types[i], false);
        g_assert(file.problem || (file.offset <= length &&
                                  file.count <= (length - file.offset) / gx_type_bytes(types[i])));
    }
    return 0;
}
