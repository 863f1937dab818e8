name: spmv
title: CSR matrix times vector
workload:
  name: spmv
  args: [{name: rows, type: i32, value: size}, {name: starts, type: i32, file: '../../../experiments/spmv/data/{matrix}/starts.npy',
      role: in, resident: true}, {name: columns, type: i32, file: '../../../experiments/spmv/data/{matrix}/columns.npy',
      role: in, resident: true}, {name: values, type: f64, file: '../../../experiments/spmv/data/{matrix}/values.npy',
      count: len(columns), role: in, resident: true}, {name: x, type: f64, count: size,
      role: in, fill: normal}, {name: y, type: f64, count: size, role: out}]
  bytes: 12 * len(values) + 20 * size
  flops: 2 * len(values)
sizes: len(starts) - 1
params:
  matrix: [mesh-10k, mesh-1M, scattered-100k]
tune: none
cpu:
  variants: [{name: loop, function: spmv, threaded: true, source: [code/sources/spmv.c]}]
  threads: auto
gpu:
  variants: [{name: thread-per-row, kernel: spmv<1>, source: [code/sources/spmv.cu]},
    {name: warp-per-row, kernel: spmv<32>, grid: ceil(32 * size / block), source: [
        code/sources/spmv.cu]}]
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
