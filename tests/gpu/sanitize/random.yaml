# An odd size ends in part of a group, and takes cuRAND's last normal through the scratch.
workload: random
sizes: 1003
params: {distribution: normal, type: [f32, f64]}
gpu: {variants: [philox, tuned, per-element], modes: pinned}
