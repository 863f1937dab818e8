# What does CuPy gain when the function copies its data to the GPU and back?
title: CuPy with its copies inside the function
workload:
  inputs: {source: copies.py, function: make}
sizes: {from: 1Ki, to: 16Mi, times: 4}
cpu:
  variants:
    - {name: numpy, source: copies.py, function: with_numpy, threaded: false}
gpu:
  variants:
    - {name: cupy, source: copies.py, function: with_cupy, arrays: cupy}
    - {name: copies, source: copies.py, function: with_copies, arrays: numpy}
