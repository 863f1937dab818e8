# How much faster than thrust::copy_if is CUB with its own scratch, and up to what size?
workload: select
title: CUB against Thrust, on data already on the GPU
sizes: {from: 1Ki, to: 256Mi, times: 8}
params:
  keep: 0.5
cpu: none
gpu:
  variants: [thrust, thrust-pool, cub]
  modes: resident
baseline: gpu/thrust
