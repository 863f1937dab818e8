name: select-56670
title: Select from 56,670 ints
workload: select
sizes: 56670
params:
  keep: [0.5, 1]
cpu:
  variants: [plain, tuned]
  threads: [1, all]
gpu:
  variants: [thrust, thrust-pool, cub]
  block: auto
  grid: auto
  modes: [resident, pinned, pageable]
  device: 0
baseline: cpu/plain
repetitions: auto
warmup: auto
rounds: 5
cache: warm
refine: false
timeout: 60s
skip_above: auto
seed: 1
where: all
