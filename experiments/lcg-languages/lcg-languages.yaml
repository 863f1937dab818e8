# How do C, Fortran and CUDA compare on one 64-bit LCG loop, with equal work on equal clocks?
# The constants are arguments, so that no compiler can merge steps.
title: 64-bit LCG in three languages
workload:
  name: lcg-languages
  args:
    - {name: lanes, type: i64, value: 128Ki}
    - {name: steps, type: i64, value: size / lanes}
    - {name: multiplier, type: u64, value: 6364136223846793005}
    - {name: increment, type: u64, value: 1442695040888963407}
    - {name: states, type: u64, count: lanes, role: inout}
  flops: 2 * size
sizes: {from: 128Ki, to: 512Mi, times: 8}
cpu:
  variants:
    - {name: c, source: lcg.c, function: lcg, threaded: true}
    - {name: fortran, source: lcg.f90, function: lcg, threaded: true, flags: -fwrapv}
  threads: all
gpu:
  variants:
    - {name: cuda, source: lcg.cu, kernel: lcg}
  grid: ceil(lanes / block)
  modes: [resident, pinned]
baseline: cpu/c
