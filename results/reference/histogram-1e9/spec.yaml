name: histogram-1e9
title: Histogram of 1e9 samples of 4 symbols
workload: histogram
sizes: 1e9
params:
  bins: 4
  type: auto
  distribution: uniform
tune: none
cpu:
  variants: tuned
  threads: auto
gpu:
  variants: [cub64, cub, tuned]
  block: auto
  grid: auto
  shared_bytes: 0
  modes: [resident, pinned, pageable]
  device: 0
baseline: auto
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
