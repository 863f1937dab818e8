name: pairs-10000
title: Standard deviation of x·x·y for all pairs of 10,000 rows
workload: pairs
sizes: 10000
params:
  op: std
  type: f64
tune: none
cpu:
  variants: tuned
  threads: all
gpu:
  variants: [tiled, cublas]
  block: auto
  grid: auto
  shared_bytes: 0
  modes: [resident, pinned]
  device: 0
baseline: auto
repetitions: 1
warmup: 1
rounds: 3
precision: none
cache: warm
refine: true
advice: true
energy: false
timeout: 300s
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
