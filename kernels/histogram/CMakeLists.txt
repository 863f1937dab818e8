gpuexp_workload(histogram)
