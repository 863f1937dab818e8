# Can the GPU win at sum(x) - sum(y) for all pairs of rows, where there is so little to compute?
workload: pairs
title: sum(x) − sum(y) for all pairs of n rows
sizes: [10, 30, 100, 300, 1000, 3000, 10000]
params:
  op: sum-diff
  type: f32
cpu:
  variants: [{name: plain, max_size: 300}, tuned]
  threads: [1, all]
gpu:
  variants: [{name: per-pair, max_size: 100}, tiled]
  modes: [resident, pinned, pageable]
