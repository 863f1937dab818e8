name: saxpy
title: SAXPY
workload:
  name: saxpy
  args: [{name: n, type: i64, value: size}, {name: a, type: f32, value: 2.5}, {name: x,
      type: f32, count: size, role: in}, {name: y, type: f32, count: size, role: inout}]
  bytes: 12 * size
  flops: 2 * size
sizes:
  from: 1Ki
  to: 64Mi
  times: 4
params: {}
tune: none
cpu:
  variants: [{name: loop, function: saxpy, threaded: true, source: [code/sources/saxpy.c]}]
  threads: auto
gpu:
  variants: [{name: kernel, kernel: saxpy, source: [code/sources/saxpy.cu]}]
  block: [128, 256]
  grid: ceil(size / block)
  shared_bytes: 0
  modes: [resident, pinned, pageable]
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
where: all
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
