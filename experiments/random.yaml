# From what size does the GPU draw random numbers faster, and what if the host needs them?
workload: random
title: Random f32
sizes: {from: 1Ki, to: 64Mi, times: 4}
params:
  distribution: [uniform, normal]
cpu:
  variants: [{name: plain, max_size: 1Mi}, tuned]
gpu:
  variants: [philox, xorwow, tuned]
  modes: [resident, pinned]
