# One tile and many, in both widths of number.
workload: scan
sizes: [1003, 100_003]
params: {type: [i32, f64]}
gpu: {modes: pinned}
