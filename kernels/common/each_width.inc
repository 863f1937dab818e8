// Includes KERNEL_FILE once for each vector width (vectors.h).
#define WIDTH portable
#define TARGET
#define VECTOR_BYTES 16
#include KERNEL_FILE
#undef WIDTH
#undef TARGET
#undef VECTOR_BYTES

#ifdef __x86_64__
#define WIDTH avx2
#define TARGET TARGET_AVX2
#define VECTOR_BYTES 32
#include KERNEL_FILE
#undef WIDTH
#undef TARGET
#undef VECTOR_BYTES

#define WIDTH avx512
#define TARGET TARGET_AVX512
#define VECTOR_BYTES 64
#include KERNEL_FILE
#undef WIDTH
#undef TARGET
#undef VECTOR_BYTES
#endif
