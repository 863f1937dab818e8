name: stencil
title: Five-point stencil on 4,096 × 4,096 cells
workload:
  name: stencil
  args: [{name: n, type: i32, value: size}, {name: in, type: f32, count: n * n, role: in},
    {name: out, type: f32, count: n * n, role: out}]
  items: n * n
  bytes: 8 * n * n
sizes: 4096
params:
  tile: [1, 2, 4, 8, 16]
tune: [tile]
cpu:
  variants: [{name: loop, function: stencil, threaded: true, source: [code/sources/stencil.c]}]
  threads: all
gpu:
  variants: [{name: tiled, kernel: stencil, defines: {TILE: tile}, shared_bytes: 4
        * (block_x + 2) * (block_y * tile + 2), source: [code/sources/stencil.cu]}]
  block: [32x4, 32x16, 128x2, 256x1]
  grid:
    x: ceil(n / block_x)
    y: ceil(n / (block_y * tile))
  shared_bytes: 0
  modes: resident
  device: 0
baseline: auto
repetitions: auto
warmup: auto
rounds: auto
precision: none
cache: warm
refine: true
advice: true
energy: false
timeout: 60s
skip_above: auto
seed: 1
where: block_y * tile <= 128
only: all
python: auto
plot:
  formats: [svg, png]
  width: auto
  height: auto
  font_size: 9
  title: auto
  caption: auto
  size_unit: none
  x_label: auto
  x_range: auto
  y_label: auto
  y_range: auto
  series: auto
  rename: none
