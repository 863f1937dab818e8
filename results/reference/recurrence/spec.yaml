name: recurrence
title: A scalar lax.scan
workload:
  inputs:
    function: make
    source: [code/python/recurrence.py]
  name: recurrence
sizes:
  from: 16
  to: 16Ki
  times: 4
params: {}
tune: none
cpu:
  variants: [{name: jax, function: moving_mean, arrays: jax, threaded: false, source: [
        code/python/recurrence.py]}]
  threads: auto
gpu:
  variants: [{name: jax, function: moving_mean, arrays: jax, source: [code/python/recurrence.py]}]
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
  x_label: Steps
  x_range: auto
  y_label: auto
  y_range: auto
  series: auto
  rename: none
