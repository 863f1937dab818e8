name: cg
title: Conjugate gradients
workload:
  name: cg
  args: [{name: n, type: i32, value: size}, {name: goal, type: f64, value: 1e-8},
    {name: columns, type: i32, shape: [5, n], role: in, resident: true}, {name: values,
      type: f64, shape: [5, n], role: in, resident: true}, {name: b, type: f64, count: n,
      role: in, fill: normal}, {name: x, type: f64, count: n, role: out}, {name: work,
      type: f64, count: 3 * n + 2, role: scratch}, {name: iterations, type: i32, role: result}]
  inputs:
    function: make_matrix
    args: [n, columns, values]
    source: [code/sources/problem.c]
  check:
    function: check_residual
    args: [n, goal, columns, values, b, x]
    source: [code/sources/problem.c]
sizes:
  from: 1Ki
  to: 1Mi
  times: 4
params: {}
tune: none
cpu:
  variants: [{name: loops, function: solve, threaded: true, source: [code/sources/cg.c]}]
  threads: auto
gpu:
  variants: [{name: kernels, function: solve, source: [code/sources/cg.cu]}]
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
