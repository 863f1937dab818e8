# The single-tile sort and the radix passes, in both widths of key.
workload: sort
sizes: [1003, 100_003]
params: {type: [i32, f64]}
gpu: {modes: pinned}
