# How does a Triton softmax compare with PyTorch's and with one in CUDA C?
title: Softmax of rows of 1,024
workload:
  args:
    - {name: rows, type: i32, value: size}
    - {name: columns, type: i32, value: 1024}
    - {name: x, type: f32, shape: [rows, columns], role: in, fill: normal}
    - {name: y, type: f32, shape: [rows, columns], role: out}
  reference: {source: softmax.py, function: with_numpy}
  bytes: 8 * rows * columns
sizes: {from: 1, to: 16Ki, times: 4}
cpu:
  variants:
    - {name: torch, source: softmax.py, function: with_torch, arrays: torch}
gpu:
  variants:
    - {name: torch, source: softmax.py, function: with_torch, arrays: torch}
    - {name: triton, source: softmax.py, function: with_triton, arrays: torch}
    - {name: cuda, source: softmax.cu, kernel: softmax, block: 256, grid: size}
plot: {x_label: Rows}
