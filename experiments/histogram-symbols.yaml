# Does a byte histogram reach the GPU's read bandwidth, however few symbols there are?
workload: histogram
title: Histogram of 1e9 bytes, on data already on the GPU
sizes: 1e9
params:
  bins: [1, 4, 256]
cpu: none
gpu:
  variants: [cub, tuned]
  modes: resident
