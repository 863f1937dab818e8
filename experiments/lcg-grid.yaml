# Which block and grid are fastest at equal total work?
workload: lcg
title: 2^33 LCG steps, by block and grid
sizes: 2^33
params:
  lanes: 2^19 # every grid here divides them evenly
cpu:
  variants: tuned
  threads: all
gpu:
  variants: loop
  block: {from: 32, to: 1024}
  grid: [128, 256, 512]
  modes: resident
