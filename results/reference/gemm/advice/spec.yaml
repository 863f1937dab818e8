name: gemm
title: Product of two n × n matrices
workload: gemm
sizes:
  from: 16
  to: 4096
params:
  type: [f32, f64]
  m: auto
  n: auto
  k: auto
tune: none
cpu:
  variants: [{name: plain, max_size: 256}, tuned]
  threads: [1, all]
gpu:
  variants: cublas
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
where: threads > 1 || size <= 2048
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
