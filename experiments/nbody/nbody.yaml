# From how many bodies does the GPU compute their accelerations sooner?
title: N-body accelerations
workload:
  name: nbody
  args:
    - {name: n, type: i32, value: size}
    - {name: softening, type: f32, value: 0.01}
    - {name: bodies, type: f32, shape: [n, 4], role: in} # x, y, z and mass
    - {name: accelerations, type: f32, shape: [n, 3], role: out}
  items: n * n
  flops: 20 * n * n
  tolerance: 1e-4 # each is a sum of n terms, which the two sides add in different orders
sizes: {from: 16, to: 16Ki, times: 4}
cpu:
  variants:
    - {name: loops, source: nbody.c, function: accelerate, threaded: true, flags: -ffast-math}
gpu:
  variants:
    - {name: tiled, source: nbody.cu, kernel: accelerate}
  block: [64, 256]
  grid: ceil(n / block)
  shared_bytes: 16 * block
  modes: [resident, pinned]
