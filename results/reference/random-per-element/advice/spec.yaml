name: random-per-element
title: Normals, one at a time and all at once
workload: random
sizes:
  from: 16
  to: 1Mi
  times: 4
params:
  distribution: normal
  type: f32
tune: none
cpu:
  variants: [plain, tuned]
  threads: auto
gpu:
  variants: [{name: per-element, max_size: 16Ki}, philox, tuned]
  block: auto
  grid: auto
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
