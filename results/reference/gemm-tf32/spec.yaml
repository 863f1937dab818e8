name: gemm-tf32
title: Product of two 8,192 × 8,192 matrices, on data already on the GPU
workload: gemm
sizes: 8192
params:
  type: [f32, f64]
  m: auto
  n: auto
  k: auto
cpu: none
gpu:
  variants: [cublas, cublas-tf32]
  block: auto
  grid: auto
  modes: resident
  device: 0
baseline: gpu/cublas
repetitions: auto
warmup: auto
rounds: 5
cache: warm
refine: false
timeout: 60s
skip_above: auto
seed: 1
where: all
