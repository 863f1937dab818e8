# From what size does NAME pay on the GPU? Run it with: gpuexp NAME.yaml
workload:
  args: # in the order of the functions' parameters
    - {name: n, type: i64, value: size}
    - {name: x, type: f32, count: size, role: in, fill: uniform, min: -1, max: 1}
    - {name: y, type: f32, count: size, role: out} # roles: in, out, inout, scratch
  bytes: 8 * size # moved by one call, for the throughput and the ceilings
sizes: {from: 1Ki, to: 16Mi, times: 2}
cpu:
  variants: # the first is the reference that the others must match
    - {name: loop, source: NAME.c, function: SYMBOL_cpu, threaded: true}
gpu:
  variants: # a kernel gets one thread for each item, unless there is a grid
    - {name: kernel, source: NAME.cu, kernel: SYMBOL_gpu}
  block: 256
