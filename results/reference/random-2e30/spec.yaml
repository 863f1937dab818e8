name: random-2e30
title: 2^30 random f32, left where they are made
workload: random
sizes: 2^30
params:
  distribution: [uniform, normal]
  type: f32
cpu:
  variants: tuned
  threads: all
gpu:
  variants: [philox, tuned]
  block: auto
  grid: auto
  modes: resident
  device: 0
baseline: auto
repetitions: auto
warmup: auto
rounds: 3
cache: warm
refine: false
timeout: 60s
skip_above: auto
seed: 1
where: all
