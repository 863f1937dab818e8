# How fast is a large cuBLAS product in each type, and what does rounding f32 to TF32 buy?
workload: gemm
title: Product of two 8,192 × 8,192 matrices, on data already on the GPU
sizes: 8192
params:
  type: [f32, f64]
cpu: none
gpu:
  variants: [cublas, cublas-tf32]
  modes: resident
baseline: gpu/cublas
