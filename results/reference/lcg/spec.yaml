name: lcg
title: 64-bit LCG, from one step a lane
workload: lcg
sizes:
  from: 2^17
  to: 2^33
  times: 4
params:
  lanes: 2^17
  counter: i32
tune: none
cpu:
  variants: [{name: plain, max_size: 2^25}, tuned]
  threads: auto
gpu:
  variants: loop
  block: auto
  grid: auto
  shared_bytes: 0
  modes: [resident, pinned]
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
where: threads > 1 || size <= 2^29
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
