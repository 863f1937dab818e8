name: softmax
title: Softmax of rows of 1,024
workload:
  args: [{name: rows, type: i32, value: size}, {name: columns, type: i32, value: 1024},
    {name: x, type: f32, shape: [rows, columns], role: in, fill: normal}, {name: y,
      type: f32, shape: [rows, columns], role: out}]
  reference:
    function: with_numpy
    source: [code/python/softmax.py]
  bytes: 8 * rows * columns
  name: softmax
sizes:
  from: 1
  to: 16Ki
  times: 4
params: {}
tune: none
cpu:
  variants: [{name: torch, function: with_torch, arrays: torch, source: [code/python/softmax.py]}]
  threads: auto
gpu:
  variants: [{name: torch, function: with_torch, arrays: torch, source: [code/python/softmax.py]},
    {name: triton, function: with_triton, arrays: torch, source: [code/python/softmax.py]},
    {name: cuda, kernel: softmax, block: 256, grid: size, source: [code/sources/softmax.cu]}]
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
  x_label: Rows
  x_range: auto
  y_label: auto
  y_range: auto
  series: auto
  rename: none
