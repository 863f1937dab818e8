# Each kernel, with tiles that hang over the edge.
workload: pairs
sizes: 19
params: {op: [sum-diff, std]}
gpu: {variants: [per-pair, tiled, cublas], modes: pinned}
