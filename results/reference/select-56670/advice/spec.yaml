name: select-56670
title: Select from 56,670 ints
workload: select
sizes: 56670
params:
  keep: [0.5, 1]
tune: none
cpu:
  variants: [plain, tuned]
  threads: auto
gpu:
  variants: [thrust, thrust-pool, cub]
  block: auto
  grid: auto
  shared_bytes: 0
  modes: [resident, pinned, pageable]
  device: 0
baseline: cpu/plain
repetitions: auto
warmup: auto
rounds: auto
precision: none
cache: warm
refine: true
advice: true
energy: false
timeout: 60s
skip_above: auto
seed: 1
where: all
only: all
python: auto
plot:
  formats: [svg, png]
  width: auto
  height: auto
  font_size: 9
  title: auto
  caption: auto
  size_unit: none
  x_label: auto
  x_range: auto
  y_label: auto
  y_range: auto
  series: auto
  rename: none
