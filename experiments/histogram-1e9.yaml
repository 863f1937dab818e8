# How long does CUB really take on 1e9 samples of 4 symbols with 64-bit counters?
# A host timer that does not wait for the GPU says 10 µs.
workload: histogram
title: Histogram of 1e9 samples of 4 symbols
sizes: 1e9
params:
  bins: 4
cpu:
  variants: tuned
gpu:
  variants: [cub64, cub, tuned]
