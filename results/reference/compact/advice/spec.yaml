name: compact
title: Compaction by atomics
workload:
  name: compact
  args: [{name: n, type: i32, value: size}, {name: limit, type: f32, value: 0.5},
    {name: x, type: f32, count: n, role: in, min: -1}, {name: y, type: f32, count: n,
      role: out, length: kept, order: any}, {name: kept, type: i32, role: result}]
sizes:
  from: 1Ki
  to: 16Mi
  times: 4
params: {}
tune: none
cpu:
  variants: [{name: chunks, function: compact, threaded: true, source: [code/sources/compact.c]}]
  threads: auto
gpu:
  variants: [{name: atomics, function: compact, args: [n, limit, x, y, kept, block,
        stream], source: [code/sources/compact.cu]}]
  block: [256, 1024]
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
