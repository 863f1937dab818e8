# From what size does a running sum pay on the GPU?
workload: scan
title: Inclusive running sum
sizes: {from: 1Ki, to: 256Mi, times: 8}
params:
  type: [i32, f32]
cpu:
  variants: [{name: plain, max_size: 32Mi}, tuned]
