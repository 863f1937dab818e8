name: copies
title: CuPy with its copies inside the function
workload:
  inputs:
    function: make
    source: [code/python/copies.py]
  name: copies
sizes:
  from: 1Ki
  to: 16Mi
  times: 4
params: {}
tune: none
cpu:
  variants: [{name: numpy, function: with_numpy, threaded: false, source: [code/python/copies.py]}]
  threads: auto
gpu:
  variants: [{name: cupy, function: with_cupy, arrays: cupy, source: [code/python/copies.py]},
    {name: copies, function: with_copies, arrays: numpy, source: [code/python/copies.py]}]
  block: auto
  grid: auto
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
