# From what size do 100 tiny steps in a Python loop pay on the GPU? Each is two kernels there.
title: 100 tiny steps in a loop
workload:
  inputs: {source: steps.py, function: make}
sizes: {from: 16, to: 1Mi, times: 4}
cpu:
  variants:
    - {name: numpy, source: steps.py, function: relax, threaded: false}
    - {name: torch, source: steps.py, function: relax, arrays: torch}
gpu:
  variants:
    - {name: torch, source: steps.py, function: relax, arrays: torch}
