# From what size does selecting half of an array pay on the GPU?
workload: select
title: Select half of the ints
sizes: {from: 1Ki, to: 256Mi, times: 8}
params:
  keep: 0.5
cpu:
  variants: [{name: plain, max_size: 4Mi}, tuned]
gpu:
  variants: [cub]
