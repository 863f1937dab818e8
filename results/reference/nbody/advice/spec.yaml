name: nbody
title: N-body accelerations
workload:
  name: nbody
  args: [{name: n, type: i32, value: size}, {name: softening, type: f32, value: 0.01},
    {name: bodies, type: f32, shape: [n, 4], role: in}, {name: accelerations, type: f32,
      shape: [n, 3], role: out}]
  items: n * n
  flops: 20 * n * n
  tolerance: 1e-4
sizes:
  from: 16
  to: 16Ki
  times: 4
params: {}
tune: none
cpu:
  variants: [{name: loops, function: accelerate, threaded: true, source: [code/sources/nbody.c],
      flags: [-ffast-math]}]
  threads: auto
gpu:
  variants: [{name: tiled, kernel: accelerate, source: [code/sources/nbody.cu]}]
  block: [64, 256]
  grid: ceil(n / block)
  shared_bytes: 16 * block
  modes: [resident, pinned]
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
