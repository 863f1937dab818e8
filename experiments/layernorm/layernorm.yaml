# For which models does a bf16 layer norm pay on the GPU? B is the batch, T the tokens, C the width.
title: Layer norm in bf16
workload:
  name: layernorm
  args:
    - {name: rows, type: i32, value: size}
    - {name: width, type: i32, value: C}
    - {name: x, type: bf16, shape: [rows, width], role: in, fill: normal}
    - {name: weight, type: bf16, count: width, role: in, fill: normal, resident: true}
    - {name: bias, type: bf16, count: width, role: in, fill: normal, resident: true}
    - {name: y, type: bf16, shape: [rows, width], role: out}
  items: rows * width
params:
  model:
    - {name: one-token, B: 1, T: 1, C: 768}
    - {name: bert-base, B: 1, T: 128, C: 768}
    - {name: gpt2, B: 8, T: 1024, C: 768}
    - {name: llama-7b, B: 1, T: 4096, C: 4096}
sizes: B * T
cpu:
  variants:
    - {name: loops, source: layernorm.c, function: layernorm, widen: true, threaded: true}
gpu:
  variants:
    - {name: row-per-block, source: layernorm.cu, kernel: layernorm}
  grid: rows
  modes: [resident, pinned]
