# How much more does a normal cost than a uniform, with each generator and type?
workload: random
title: Normals against uniforms, 2^25 numbers
sizes: 2^25
params:
  distribution: [uniform, normal]
  type: [f32, f64]
cpu:
  variants: tuned
gpu:
  variants: [philox, xorwow, tuned]
  modes: resident
baseline: {distribution: uniform}
