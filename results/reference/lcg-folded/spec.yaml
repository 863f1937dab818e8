name: lcg-folded
title: 2^33 LCG steps, taken and merged
workload: lcg
sizes: 2^33
params:
  counter: i32
  lanes: 524288
cpu: none
gpu:
  variants: [loop, folded]
  block: auto
  grid: auto
  modes: resident
  device: 0
baseline: gpu/loop
repetitions: auto
warmup: auto
rounds: 5
cache: warm
refine: false
timeout: 60s
skip_above: auto
seed: 1
where: all
