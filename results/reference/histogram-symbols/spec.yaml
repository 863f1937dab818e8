name: histogram-symbols
title: Histogram of 1e9 bytes, on data already on the GPU
workload: histogram
sizes: 1e9
params:
  bins: [1, 4, 256]
  type: auto
  distribution: uniform
cpu: none
gpu:
  variants: [cub, tuned]
  block: auto
  grid: auto
  modes: resident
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
