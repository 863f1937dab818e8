name: lcg-counter
title: LCG with a 64-bit counter, against a 32-bit one
workload: lcg
sizes:
  from: 2^21
  to: 2^33
  times: 8
params:
  counter: [i32, i64]
  lanes: 524288
tune: none
cpu:
  variants: tuned
  threads: all
gpu:
  variants: [loop, folded]
  block: auto
  grid: auto
  shared_bytes: 0
  modes: resident
  device: 0
baseline:
  counter: i32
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
