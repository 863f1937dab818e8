name: fft
title: FFTW against cuFFT
workload:
  name: fft
  args: [{name: batch, type: i32, value: size}, {name: points, type: i32, value: 1024},
    {name: x, type: c64, shape: [batch, points], role: in, fill: normal}, {name: y,
      type: c64, shape: [batch, points], role: out}]
  bytes: 16 * batch * points
sizes:
  from: 1
  to: 4Ki
  times: 4
params: {}
tune: none
cpu:
  variants: [{name: fftw, function: transform, args: [x, y], setup: {function: make_plan,
        args: [batch, points, threads]}, teardown: free_plan, threaded: true, source: [
        code/sources/fft.c], libs: [fftw3f_omp, fftw3f]}]
  threads: auto
gpu:
  variants: [{name: cufft, function: transform, args: [x, y], setup: {function: make_plan,
        args: [batch, points, stream]}, teardown: free_plan, source: [code/sources/fft.cu],
      libs: [cufft]}]
  block: auto
  grid: auto
  shared_bytes: 0
  modes: [resident, pinned]
  device: 0
baseline: auto
repetitions: auto
warmup: auto
rounds: auto
precision: none
cache: warm
refine: true
advice: true
energy: false
timeout: 60s
skip_above: auto
seed: 1
where: all
only: all
python: auto
plot:
  formats: [svg, png]
  width: auto
  height: auto
  font_size: 9
  title: auto
  caption: auto
  size_unit: none
  x_label: auto
  x_range: auto
  y_label: auto
  y_range: auto
  series: auto
  rename: none
