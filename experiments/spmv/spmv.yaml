# With the matrix kept on the GPU, does a sparse product repay moving its vectors?
# Write the matrices first: python3 experiments/spmv/make_matrices.py
title: CSR matrix times vector
workload:
  name: spmv
  args:
    - {name: rows, type: i32, value: size}
    - {name: starts, type: i32, file: "data/{matrix}/starts.npy", role: in, resident: true}
    - {name: columns, type: i32, file: "data/{matrix}/columns.npy", role: in, resident: true}
    - {name: values, type: f64, file: "data/{matrix}/values.npy", count: len(columns), role: in, resident: true}
    - {name: x, type: f64, count: size, role: in, fill: normal}
    - {name: y, type: f64, count: size, role: out}
  bytes: 12 * len(values) + 20 * size
  flops: 2 * len(values)
sizes: len(starts) - 1
params:
  matrix: [mesh-10k, mesh-1M, scattered-100k]
cpu:
  variants:
    - {name: loop, source: spmv.c, function: spmv, threaded: true}
gpu:
  variants:
    - {name: thread-per-row, source: spmv.cu, kernel: spmv<1>}
    - {name: warp-per-row, source: spmv.cu, kernel: spmv<32>, grid: ceil(32 * size / block)}
  modes: [resident, pinned]
