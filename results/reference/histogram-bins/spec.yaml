name: histogram-bins
title: Histogram of 2^28 keys, on data already on the GPU
workload: histogram
sizes: 2^28
params:
  bins: [1024, 32768, 65536, 2^20]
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
