# From what size does sorting pay on the GPU?
workload: sort
title: Sort
sizes: {from: 1Ki, to: 32Mi, times: 8}
params:
  type: [i32, f64]
cpu:
  variants: [{name: plain, max_size: 512Ki}, tuned]
