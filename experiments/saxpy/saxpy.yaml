# Does SAXPY ever repay its transfer?
title: SAXPY
workload:
  name: saxpy
  args:
    - {name: n, type: i64, value: size}
    - {name: a, type: f32, value: 2.5}
    - {name: x, type: f32, count: size, role: in}
    - {name: y, type: f32, count: size, role: inout}
  bytes: 12 * size
  flops: 2 * size
sizes: {from: 1Ki, to: 64Mi, times: 4}
cpu:
  variants:
    - {name: loop, source: saxpy.c, function: saxpy, threaded: true}
gpu:
  variants:
    - {name: kernel, source: saxpy.cu, kernel: saxpy}
  block: [128, 256]
  grid: ceil(size / block)
