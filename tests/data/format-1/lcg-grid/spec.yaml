name: lcg-grid
title: 2^33 LCG steps, by block and grid
workload: lcg
sizes: 2^33
params:
  lanes: 2^19
  counter: i32
cpu:
  variants: tuned
  threads: all
gpu:
  variants: loop
  block:
    from: 32
    to: 1024
  grid: [128, 256, 512]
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
