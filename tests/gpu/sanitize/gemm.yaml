# cuBLAS with our strides and workspace, on sides that all differ.
workload: gemm
sizes: 67
params: {type: [f32, f64], m: 33, k: 130}
gpu: {variants: cublas, modes: pinned}
