# How much faster does the loop seem when the compiler merges its steps?
workload: lcg
title: 2^33 LCG steps, taken and merged
sizes: 2^33
cpu: none
gpu:
  variants: [loop, folded]
  modes: resident
baseline: gpu/loop
