# A GPU loop over all pairs of 100 rows was far slower than the CPU. Can the GPU win, and from what size?
workload: pairs
title: Standard deviation of x·x·y for all pairs of n rows
sizes: [10, 30, 100, 300, 1000, 2000]
params:
  op: std
  type: f64
cpu:
  variants: [{name: plain, max_size: 300}, tuned]
  threads: [1, all]
gpu:
  variants: [{name: per-pair, max_size: 100}, tiled, cublas]
  modes: [resident, pageable]
