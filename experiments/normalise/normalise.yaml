# From what size does a pipeline of two kernels pay? It scales a vector to length 1.
title: Normalise a vector
workload:
  name: normalise
  args:
    - {name: n, type: i64, value: size}
    - {name: x, type: f32, count: size, role: in, fill: normal}
    - {name: y, type: f32, count: size, role: out}
    - {name: sums, type: f64, count: 1024, role: scratch} # from the first kernel to the second
  bytes: 12 * size
sizes: {from: 1Ki, to: 64Mi, times: 4}
cpu:
  variants:
    - {name: loops, source: normalise.c, function: normalise, args: [n, x, y], threaded: true}
gpu:
  variants:
    - {name: pipeline, source: normalise.cu, function: normalise, args: [n, x, y, sums, grid, stream]}
  grid: min(ceil(size / 1024), 1024)
  modes: [resident, pinned]
