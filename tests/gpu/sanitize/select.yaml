# One tile and many, through Thrust and CUB.
workload: select
sizes: [1003, 100_003]
params: {keep: 0.5}
gpu: {modes: pinned}
