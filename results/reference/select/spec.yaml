name: select
title: Select half of the ints
workload: select
sizes:
  from: 1Ki
  to: 256Mi
  times: 8
params:
  keep: 0.5
cpu:
  variants: [{name: plain, max_size: 4Mi}, tuned]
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
