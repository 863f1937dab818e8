# From what size is cuBLAS worth the transfer?
workload: gemm
title: Product of two n × n matrices
sizes: {from: 16, to: 4096}
params:
  type: [f32, f64]
cpu:
  variants: [{name: plain, max_size: 256}, tuned]
  threads: [1, all]
gpu:
  variants: cublas
  modes: [resident, pinned, pageable]
where: threads > 1 || size <= 2048
