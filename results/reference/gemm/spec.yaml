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
cpu:
  variants: [{name: plain, max_size: 256}, tuned]
  threads: [1, all]
gpu:
  variants: cublas
  block: auto
  grid: auto
  modes: [resident, pinned, pageable]
  device: 0
baseline: auto
repetitions: auto
warmup: auto
rounds: 5
cache: warm
refine: false
timeout: 60s
skip_above: auto
seed: 1
where: threads > 1 || size <= 2048
