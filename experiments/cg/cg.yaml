# From how many unknowns does conjugate gradients pay on the GPU? Two right solvers stop at different
# x, so each is judged by its residual.
title: Conjugate gradients
workload:
  name: cg
  args:
    - {name: n, type: i32, value: size}
    - {name: goal, type: f64, value: 1e-8} # the residual's length, over that of b
    - {name: columns, type: i32, shape: [5, n], role: in, resident: true}
    - {name: values, type: f64, shape: [5, n], role: in, resident: true}
    - {name: b, type: f64, count: n, role: in, fill: normal}
    - {name: x, type: f64, count: n, role: out}
    - {name: work, type: f64, count: 3 * n + 2, role: scratch}
    - {name: iterations, type: i32, role: result}
  inputs: {source: problem.c, function: make_matrix, args: [n, columns, values]}
  check: {source: problem.c, function: check_residual, args: [n, goal, columns, values, b, x]}
sizes: {from: 1Ki, to: 1Mi, times: 4}
cpu:
  variants:
    - {name: loops, source: cg.c, function: solve, threaded: true}
gpu:
  variants:
    - {name: kernels, source: cg.cu, function: solve}
  modes: [resident, pinned]
