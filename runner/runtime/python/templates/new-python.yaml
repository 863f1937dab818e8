# From what size does NAME pay on the GPU? Run it with: gpuexp NAME.yaml
workload:
  inputs: {source: NAME.py, function: make} # gives the arrays, by name
sizes: {from: 1Ki, to: 16Mi, times: 4}
cpu:
  variants: # the first is the reference that the others must match
    - {name: numpy, source: NAME.py, function: with_numpy}
gpu:
  variants: # arrays: torch, cupy or jax
    - {name: torch, source: NAME.py, function: with_torch, arrays: torch}
