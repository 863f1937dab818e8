name: lcg-grid
title: 2^33 LCG steps, by block and grid
workload: lcg
sizes: 2^33
params:
  lanes: 2^19
  counter: i32
tune: none
cpu:
  variants: tuned
  threads: all
gpu:
  variants: loop
  block:
    from: 32
    to: 1024
  grid: [128, 256, 512]
  shared_bytes: 0
  modes: resident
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
