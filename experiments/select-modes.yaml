# Selecting never repays plain transfers. Does it if they overlap, or if it reads the host's memory?
workload: select
title: Select half of the ints, by way of calling
sizes: {from: 1Ki, to: 32Mi, times: 8}
params:
  keep: 0.5
cpu:
  variants: [tuned]
gpu:
  variants: [cub]
  modes: [resident, graph, pinned, overlapped, mapped]
