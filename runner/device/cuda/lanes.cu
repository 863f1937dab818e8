// The streams on which transfers run beside the calls.
#include "cuda.cuh"

namespace
{

struct {
    cudaStream_t streams[LANE_COUNT];
    cudaEvent_t reached;
} lanes;

// They must not block, or a variant on the default stream would wait for every transfer.
const char *prepare()
{
    if (lanes.reached)
        return nullptr;
    lanes.streams[LANE_CALL] = session.stream;
    for (Lane lane : {LANE_UPLOAD, LANE_DOWNLOAD})
        TRY(cudaStreamCreateWithFlags(&lanes.streams[lane], cudaStreamNonBlocking));
    TRY(cudaEventCreateWithFlags(&lanes.reached, cudaEventDisableTiming));
    return nullptr;
}

} // namespace

const char *lanes_copy(void *to, const void *from, size_t bytes, CopyKind kind)
{
    if (const char *problem = prepare())
        return problem;
    bool uploads = kind == COPY_UPLOAD;
    TRY(cudaMemcpyAsync(to, from, bytes, uploads ? cudaMemcpyHostToDevice : cudaMemcpyDeviceToHost,
                        lanes.streams[uploads ? LANE_UPLOAD : LANE_DOWNLOAD]));
    return nullptr;
}

const char *lanes_follow(Lane lane, Lane leader)
{
    if (const char *problem = prepare())
        return problem;
    TRY(cudaEventRecord(lanes.reached, lanes.streams[leader]));
    TRY(cudaStreamWaitEvent(lanes.streams[lane], lanes.reached));
    return nullptr;
}

const char *lanes_drain(Lane lane)
{
    if (const char *problem = prepare())
        return problem;
    TRY(cudaStreamSynchronize(lanes.streams[lane]));
    return nullptr;
}
