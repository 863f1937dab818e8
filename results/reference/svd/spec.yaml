name: svd
title: Singular values of 100 matrices
workload:
  inputs:
    function: make
    source: [code/python/svd.py]
  tolerance: 1e-9
  name: svd
sizes:
  from: 4
  to: 64
params: {}
tune: none
cpu:
  variants: [{name: numpy, function: with_numpy, source: [code/python/svd.py]}, {
      name: torch, function: with_torch, arrays: torch, source: [code/python/svd.py]}]
  threads: auto
gpu:
  variants: [{name: torch, function: with_torch, arrays: torch, source: [code/python/svd.py]}]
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
  x_label: Rows and columns
  x_range: auto
  y_label: auto
  y_range: auto
  series: auto
  rename: none
