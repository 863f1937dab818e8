# A running sum never repays plain transfers. Does it if they overlap, or if it reads the host's memory?
workload: scan
title: A running sum, by way of calling
sizes: {from: 1Ki, to: 32Mi, times: 8}
params:
  type: f32
cpu:
  variants: [tuned]
gpu:
  modes: [resident, graph, pinned, overlapped, mapped]
