# Both counters, with lanes that divide neither the steps nor the grid.
workload: lcg
sizes: 100_003
params: {counter: [i32, i64], lanes: 1003}
gpu: {variants: [loop, folded], block: 96, grid: 3, modes: pinned}
