# By how much does the GPU win at the standard deviations of all pairs of 10,000 rows?
# A CPU call takes seconds even on many cores, so there are few of them.
workload: pairs
title: Standard deviation of x·x·y for all pairs of 10,000 rows
sizes: 10000
params:
  op: std
  type: f64
cpu:
  variants: tuned
  threads: all
gpu:
  variants: [tiled, cublas]
  modes: [resident, pinned]
warmup: 1
repetitions: 1
rounds: 3
timeout: 300s
