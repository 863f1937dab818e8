name: sort
title: Sort
workload: sort
sizes:
  from: 1Ki
  to: 32Mi
  times: 8
params:
  type: [i32, f64]
cpu:
  variants: [{name: plain, max_size: 512Ki}, tuned]
  threads: [1, all]
gpu:
  variants: [cub]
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
