# Why is thrust::copy_if on 56,670 ints slower than the CPU, and what do its allocations cost?
workload: select
title: Select from 56,670 ints
sizes: 56670
params:
  keep: [0.5, 1]
gpu:
  variants: [thrust, thrust-pool, cub]
baseline: cpu/plain
