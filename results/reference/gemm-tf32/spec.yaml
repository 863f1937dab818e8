name: gemm-tf32
title: Product of two 8,192 × 8,192 matrices, on data already on the GPU
workload: gemm
sizes: 8192
params:
  type: [f32, f64]
  m: auto
  n: auto
  k: auto
tune: none
cpu: none
gpu:
  variants: [cublas, cublas-tf32]
  block: auto
  grid: auto
  shared_bytes: 0
  modes: resident
  device: 0
baseline: gpu/cublas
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
