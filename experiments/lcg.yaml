# Why did short runs look ten times slower? A launch costs the same however few steps follow it, so
# the GPU's steps a second rise with the size until the work outweighs the launch.
workload: lcg
title: 64-bit LCG, from one step a lane
sizes: {from: 2^17, to: 2^33, times: 4}
params:
  lanes: 2^17
cpu:
  variants: [{name: plain, max_size: 2^25}, tuned]
gpu:
  variants: loop
  modes: [resident, pinned]
where: threads > 1 || size <= 2^29
