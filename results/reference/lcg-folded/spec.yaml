name: lcg-folded
title: 2^33 LCG steps, taken and merged
workload: lcg
sizes: 2^33
params:
  counter: i32
  lanes: 524288
tune: none
cpu: none
gpu:
  variants: [loop, folded]
  block: auto
  grid: auto
  shared_bytes: 0
  modes: resident
  device: 0
baseline: gpu/loop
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
