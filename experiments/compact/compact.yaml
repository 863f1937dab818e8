# From what size does the GPU keep the values above a limit sooner, if their order does not matter?
title: Compaction by atomics
workload:
  name: compact
  args:
    - {name: n, type: i32, value: size}
    - {name: limit, type: f32, value: 0.5}
    - {name: x, type: f32, count: n, role: in, min: -1}
    - {name: y, type: f32, count: n, role: out, length: kept, order: any}
    - {name: kept, type: i32, role: result}
sizes: {from: 1Ki, to: 16Mi, times: 4}
cpu:
  variants:
    - {name: chunks, source: compact.c, function: compact, threaded: true}
gpu:
  variants:
    - {name: atomics, source: compact.cu, function: compact, args: [n, limit, x, y, kept, block, stream]}
  block: [256, 1024]
  modes: [resident, pinned]
