name: random-normal
title: Normals against uniforms, 2^25 numbers
workload: random
sizes: 2^25
params:
  distribution: [uniform, normal]
  type: [f32, f64]
tune: none
cpu:
  variants: tuned
  threads: auto
gpu:
  variants: [philox, xorwow, tuned]
  block: auto
  grid: auto
  shared_bytes: 0
  modes: resident
  device: 0
baseline:
  distribution: uniform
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
