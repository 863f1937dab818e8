name: random-2e30
title: 2^30 random f32, left where they are made
workload: random
sizes: 2^30
params:
  distribution: [uniform, normal]
  type: f32
tune: none
cpu:
  variants: tuned
  threads: all
gpu:
  variants: [philox, tuned]
  block: auto
  grid: auto
  shared_bytes: 0
  modes: resident
  device: 0
baseline: auto
repetitions: auto
warmup: auto
rounds: 3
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
