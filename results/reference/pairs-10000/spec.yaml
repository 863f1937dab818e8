name: pairs-10000
title: Standard deviation of x·x·y for all pairs of 10,000 rows
workload: pairs
sizes: 10000
params:
  op: std
  type: f64
cpu:
  variants: tuned
  threads: all
gpu:
  variants: [tiled, cublas]
  block: auto
  grid: auto
  modes: [resident, pinned]
  device: 0
baseline: auto
repetitions: 1
warmup: 1
rounds: 3
cache: warm
refine: false
timeout: 300s
skip_above: auto
seed: 1
where: all
