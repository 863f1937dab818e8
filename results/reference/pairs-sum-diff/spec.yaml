name: pairs-sum-diff
title: sum(x) − sum(y) for all pairs of n rows
workload: pairs
sizes: [10, 30, 100, 300, 1000, 3000, 10000]
params:
  op: sum-diff
  type: f32
tune: none
cpu:
  variants: [{name: plain, max_size: 300}, tuned]
  threads: [1, all]
gpu:
  variants: [{name: per-pair, max_size: 100}, tiled]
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
