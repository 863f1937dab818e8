name: random-normal
title: Normals against uniforms, 2^25 numbers
workload: random
sizes: 2^25
params:
  distribution: [uniform, normal]
  type: [f32, f64]
cpu:
  variants: tuned
  threads: [1, all]
gpu:
  variants: [philox, xorwow, tuned]
  block: auto
  grid: auto
  modes: resident
  device: 0
baseline:
  distribution: uniform
repetitions: auto
warmup: auto
rounds: 5
cache: warm
refine: false
timeout: 60s
skip_above: auto
seed: 1
where: all
