# What does a 64-bit loop counter cost, from 4 steps a lane to 16,384?
workload: lcg
title: LCG with a 64-bit counter, against a 32-bit one
sizes: {from: 2^21, to: 2^33, times: 8}
params:
  counter: [i32, i64]
cpu:
  variants: tuned
  threads: all
gpu:
  variants: [loop, folded]
  modes: resident
baseline: {counter: i32}
