name: histogram
title: Byte histogram
workload: histogram
sizes:
  from: 1Ki
  to: 1Gi
  times: 4
params:
  bins: [4, 256]
  type: auto
  distribution: uniform
cpu:
  variants: [plain, tuned]
  threads: [1, all]
gpu:
  variants: [cub, tuned]
  block: auto
  grid: auto
  modes: [resident, pinned, pageable]
  device: 0
baseline: auto
repetitions: auto
warmup: auto
rounds: 5
cache: warm
refine: false
timeout: 60s
skip_above: auto
seed: 1
where: all
