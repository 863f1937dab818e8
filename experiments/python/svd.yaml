# Is the GPU faster for the singular values of 100 small matrices?
title: Singular values of 100 matrices
workload:
  inputs: {source: svd.py, function: make}
  tolerance: 1e-9 # the GPU's solver iterates, and stops a little short of LAPACK's
sizes: {from: 4, to: 64}
cpu:
  variants:
    - {name: numpy, source: svd.py, function: with_numpy}
    - {name: torch, source: svd.py, function: with_torch, arrays: torch}
gpu:
  variants:
    - {name: torch, source: svd.py, function: with_torch, arrays: torch}
plot: {x_label: Rows and columns}
