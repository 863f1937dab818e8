# From what size does OpenMP offload pay for one step of a Fortran heat solver?
title: A Fortran module against OpenMP offload
workload:
  name: heat
  args:
    - {name: rate, type: f64, value: 0.2}
    - {name: old, type: f64, shape: [size + 2, size + 2], role: in} # with its border
    - {name: new, type: f64, shape: [size, size], role: out}
  items: size * size
  bytes: 16 * size * size
sizes: {from: 32, to: 4Ki}
cpu:
  variants:
    - {name: threads, source: [heat.f90, kinds.f90], function: step, threaded: true}
gpu:
  variants:
    - {name: offload, source: [heat_offload.f90, kinds.f90], function: step}
  modes: [resident, pinned]
