name: heat
title: A Fortran module against OpenMP offload
workload:
  name: heat
  args: [{name: rate, type: f64, value: 0.2}, {name: old, type: f64, shape: [size
          + 2, size + 2], role: in}, {name: new, type: f64, shape: [size, size], role: out}]
  items: size * size
  bytes: 16 * size * size
sizes:
  from: 32
  to: 4Ki
params: {}
tune: none
cpu:
  variants: [{name: threads, function: step, threaded: true, source: [code/sources/heat.f90,
        code/sources/kinds.f90]}]
  threads: auto
gpu:
  variants: [{name: offload, function: step, source: [code/sources/heat_offload.f90,
        code/sources/kinds.f90]}]
  block: auto
  grid: auto
  shared_bytes: 0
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
