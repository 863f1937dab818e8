# Does a lax.scan over scalars, where each step needs the one before, gain from a GPU?
title: A scalar lax.scan
workload:
  inputs: {source: recurrence.py, function: make}
sizes: {from: 16, to: 16Ki, times: 4}
cpu:
  variants:
    - {name: jax, source: recurrence.py, function: moving_mean, arrays: jax, threaded: false}
gpu:
  variants:
    - {name: jax, source: recurrence.py, function: moving_mean, arrays: jax}
plot: {x_label: Steps}
