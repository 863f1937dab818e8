name: lcg-counter
title: LCG with a 64-bit counter, against a 32-bit one
workload: lcg
sizes:
  from: 2^21
  to: 2^33
  times: 8
params:
  counter: [i32, i64]
  lanes: 524288
cpu:
  variants: tuned
  threads: all
gpu:
  variants: [loop, folded]
  block: auto
  grid: auto
  modes: resident
  device: 0
baseline:
  counter: i32
repetitions: auto
warmup: auto
rounds: 5
cache: warm
refine: false
timeout: 60s
skip_above: auto
seed: 1
where: all
