# What does a program pay for its first cuBLAS product, and how many calls repay that?
workload: gemm
title: The first product of two n × n matrices
sizes: [256, 1024, 4096]
params:
  type: f32
cpu:
  variants: tuned
  threads: all
gpu:
  variants: cublas
  modes: [resident, pageable, first-call]
refine: false
