#include <stdint.h>

void nothing(int32_t *out)
{
    *out = 1;
}
