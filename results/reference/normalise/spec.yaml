name: normalise
title: Normalise a vector
workload:
  name: normalise
  args: [{name: n, type: i64, value: size}, {name: x, type: f32, count: size, role: in,
      fill: normal}, {name: y, type: f32, count: size, role: out}, {name: sums, type: f64,
      count: 1024, role: scratch}]
  bytes: 12 * size
sizes:
  from: 1Ki
  to: 64Mi
  times: 4
params: {}
tune: none
cpu:
  variants: [{name: loops, function: normalise, args: [n, x, y], threaded: true, source: [
        code/sources/normalise.c]}]
  threads: auto
gpu:
  variants: [{name: pipeline, function: normalise, args: [n, x, y, sums, grid, stream],
      source: [code/sources/normalise.cu]}]
  block: auto
  grid: min(ceil(size / 1024), 1024)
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
