# Each method of gpu/tuned: one block, several, slices, and the cache before global memory.
workload: histogram
sizes: [1003, 4_200_003]
params: {bins: [256, 65536, 2^20]}
where: size < 1M || bins < 1M
gpu: {variants: [cub, cub64, tuned], modes: pinned}
