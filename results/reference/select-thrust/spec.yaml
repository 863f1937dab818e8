name: select-thrust
title: CUB against Thrust, on data already on the GPU
workload: select
sizes:
  from: 1Ki
  to: 256Mi
  times: 8
params:
  keep: 0.5
cpu: none
gpu:
  variants: [thrust, thrust-pool, cub]
  block: auto
  grid: auto
  modes: resident
  device: 0
baseline: gpu/thrust
repetitions: auto
warmup: auto
rounds: 5
cache: warm
refine: false
timeout: 60s
skip_above: auto
seed: 1
where: all
