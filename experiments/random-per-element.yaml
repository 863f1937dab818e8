# Why did 2^20 normals take 8 s on the GPU? They were assigned one at a time.
# That time is proportional to the size, so the pitfall stops early.
workload: random
title: Normals, one at a time and all at once
sizes: {from: 16, to: 1Mi, times: 4}
params:
  distribution: normal
gpu:
  variants: [{name: per-element, max_size: 16Ki}, philox, tuned]
  modes: resident
