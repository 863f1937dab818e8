name: lcg-languages
title: 64-bit LCG in three languages
workload:
  name: lcg-languages
  args: [{name: lanes, type: i64, value: 128Ki}, {name: steps, type: i64, value: size
        / lanes}, {name: multiplier, type: u64, value: 6364136223846793005}, {name: increment,
      type: u64, value: 1442695040888963407}, {name: states, type: u64, count: lanes,
      role: inout}]
  flops: 2 * size
sizes:
  from: 128Ki
  to: 512Mi
  times: 8
params: {}
tune: none
cpu:
  variants: [{name: c, function: lcg, threaded: true, source: [code/sources/lcg.c]},
    {name: fortran, function: lcg, threaded: true, source: [code/sources/lcg.f90],
      flags: [-fwrapv]}]
  threads: all
gpu:
  variants: [{name: cuda, kernel: lcg, source: [code/sources/lcg.cu]}]
  block: auto
  grid: ceil(lanes / block)
  shared_bytes: 0
  modes: [resident, pinned]
  device: 0
baseline: cpu/c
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
