# From what size does summing an array pay on the GPU?
workload: reduce
title: Sum of an array
sizes: {from: 1Ki, to: 256Mi, times: 8}
params:
  type: [f32, f64]
cpu:
  variants: [{name: plain, max_size: 32Mi}, tuned]
