name: random
title: Random f32
workload: random
sizes:
  from: 1Ki
  to: 64Mi
  times: 4
params:
  distribution: [uniform, normal]
  type: f32
cpu:
  variants: [{name: plain, max_size: 1Mi}, tuned]
  threads: [1, all]
gpu:
  variants: [philox, xorwow, tuned]
  block: auto
  grid: auto
  modes: [resident, pinned]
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
