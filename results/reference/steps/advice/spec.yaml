name: steps
title: 100 tiny steps in a loop
workload:
  inputs:
    function: make
    source: [code/python/steps.py]
  name: steps
sizes:
  from: 16
  to: 1Mi
  times: 4
params: {}
tune: none
cpu:
  variants: [{name: numpy, function: relax, threaded: false, source: [code/python/steps.py]},
    {name: torch, function: relax, arrays: torch, source: [code/python/steps.py]}]
  threads: auto
gpu:
  variants: [{name: torch, function: relax, arrays: torch, source: [code/python/steps.py]}]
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
