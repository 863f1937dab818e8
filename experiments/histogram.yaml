# From what size does a histogram pay on the GPU?
workload: histogram
title: Byte histogram
sizes: {from: 1Ki, to: 1Gi, times: 4}
params:
  bins: [4, 256]
cpu:
  variants: [plain, tuned]
  threads: [1, all]
gpu:
  variants: [cub, tuned]
  modes: [resident, pinned, pageable]
