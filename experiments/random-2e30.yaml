# What about 2^30 numbers: does either side reach its write bandwidth, even for normals?
workload: random
title: 2^30 random f32, left where they are made
sizes: 2^30
params:
  distribution: [uniform, normal]
cpu:
  variants: tuned
  threads: all
gpu:
  variants: [philox, tuned]
  modes: resident
rounds: 3 # each check of a GPU case downloads 4 GiB
