# What do many bins cost CUB, and a kernel that keeps them in shared memory?
workload: histogram
title: Histogram of 2^28 keys, on data already on the GPU
sizes: 2^28
params:
  bins: [1024, 32768, 65536, 2^20]
cpu: none
gpu:
  variants: [cub, tuned]
  modes: resident
