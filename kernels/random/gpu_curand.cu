// cuRAND's host interface. The generator is made and seeded once, and each call continues its
// sequence, as a program's would.
#include <algorithm>
#include <curand.h>

#include "gpu.cuh"

namespace
{

// Asked for 2^31 normals or more, Philox writes nothing and reports success.
constexpr uint64_t values_per_call = uint64_t{1} << 30;

const char *curand_reason(const gx_call *call, curandStatus_t status)
{
    if (status == CURAND_STATUS_SUCCESS)
        return nullptr;
    return gx_reason(call->point, "cuRAND failed with status %d", static_cast<int>(status));
}

const char *set_up(gx_call *call, curandRngType_t kind)
{
    curandGenerator_t generator = nullptr;
    if (auto reason = curand_reason(call, curandCreateGenerator(&generator, kind)))
        return reason;
    curandStatus_t status = curandSetStream(generator, stream_of(call));
    if (status == CURAND_STATUS_SUCCESS)
        status = curandSetPseudoRandomGeneratorSeed(generator, call->seed);
    if (status == CURAND_STATUS_SUCCESS)
        status = curandGenerateSeeds(generator);
    if (status == CURAND_STATUS_SUCCESS)
        call->state = generator;
    else
        curandDestroyGenerator(generator);
    return curand_reason(call, status);
}

curandStatus_t generate(const gx_call *call, void *to, size_t count)
{
    auto generator = static_cast<curandGenerator_t>(call->state);
    auto *f32 = static_cast<float *>(to);
    auto *f64 = static_cast<double *>(to);
    if (random_is_normal(call->point))
        return random_is_f64(call->point) ? curandGenerateNormalDouble(generator, f64, count, 0, 1)
                                          : curandGenerateNormal(generator, f32, count, 0, 1);
    return random_is_f64(call->point) ? curandGenerateUniformDouble(generator, f64, count)
                                      : curandGenerateUniform(generator, f32, count);
}

// cuRAND promises normals only in pairs, so an odd last one comes by way of the scratch.
bool has_odd_normal(const gx_point *point)
{
    return random_is_normal(point) && point->size % 2 == 1;
}

} // namespace

const char *random_curand_accepts(gx_call *call)
{
    call->scratch_bytes = has_odd_normal(call->point) ? 2 * random_value_bytes(call->point) : 0;
    return nullptr;
}

const char *random_philox_setup(gx_call *call)
{
    return set_up(call, CURAND_RNG_PSEUDO_PHILOX4_32_10);
}

const char *random_xorwow_setup(gx_call *call)
{
    return set_up(call, CURAND_RNG_PSEUDO_XORWOW);
}

const char *random_curand_run(gx_call *call)
{
    auto *values = static_cast<char *>(call->buf[BUFFER_VALUES]);
    size_t value_bytes = random_value_bytes(call->point);
    uint64_t direct = call->point->size - has_odd_normal(call->point);
    const char *reason = nullptr;
    for (uint64_t at = 0; at < direct && !reason; at += values_per_call)
        reason = curand_reason(call, generate(call, values + at * value_bytes,
                                              std::min(direct - at, values_per_call)));
    if (reason || direct == call->point->size)
        return reason;
    if ((reason = curand_reason(call, generate(call, call->scratch, 2))))
        return reason;
    return reason_of(cudaMemcpyAsync(values + direct * value_bytes, call->scratch, value_bytes,
                                     cudaMemcpyDeviceToDevice, stream_of(call)));
}

void random_curand_teardown(gx_call *call)
{
    curandDestroyGenerator(static_cast<curandGenerator_t>(call->state));
}

const char *random_curand_version()
{
    static char text[32];
    int version = 0;
    curandGetVersion(&version);
    snprintf(text, sizeof text, "cuRAND %d.%d.%d", version / 1000, version % 1000 / 100,
             version % 100);
    return text;
}
