# From how many transforms of 1024 points does cuFFT beat FFTW? Both make their plans off the clock.
title: FFTW against cuFFT
workload:
  name: fft
  args:
    - {name: batch, type: i32, value: size}
    - {name: points, type: i32, value: 1024}
    - {name: x, type: c64, shape: [batch, points], role: in, fill: normal}
    - {name: y, type: c64, shape: [batch, points], role: out}
  bytes: 16 * batch * points
sizes: {from: 1, to: 4Ki, times: 4}
cpu:
  variants:
    - name: fftw
      source: fft.c
      function: transform
      args: [x, y]
      setup: {function: make_plan, args: [batch, points, threads]}
      teardown: free_plan
      libs: [fftw3f_omp, fftw3f]
      threaded: true
gpu:
  variants:
    - name: cufft
      source: fft.cu
      function: transform
      args: [x, y]
      setup: {function: make_plan, args: [batch, points, stream]}
      teardown: free_plan
      libs: cufft
  modes: [resident, pinned]
