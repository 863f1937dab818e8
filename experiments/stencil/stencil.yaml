# Which block and tile suit a five-point stencil?
title: Five-point stencil on 4,096 × 4,096 cells
workload:
  name: stencil
  args:
    - {name: n, type: i32, value: size}
    - {name: in, type: f32, count: n * n, role: in}
    - {name: out, type: f32, count: n * n, role: out}
  items: n * n
  bytes: 8 * n * n
sizes: 4096
params:
  tile: [1, 2, 4, 8, 16] # rows for each thread
tune: [tile]
cpu:
  variants:
    - {name: loop, source: stencil.c, function: stencil, threaded: true}
  threads: all
gpu:
  variants:
    - name: tiled
      source: stencil.cu
      kernel: stencil
      defines: {TILE: tile}
      shared_bytes: 4 * (block_x + 2) * (block_y * tile + 2)
  block: [32x4, 32x16, 128x2, 256x1]
  grid: {x: ceil(n / block_x), y: ceil(n / (block_y * tile))}
  modes: resident
where: block_y * tile <= 128
