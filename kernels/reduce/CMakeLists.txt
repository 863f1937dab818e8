gpuexp_workload(reduce)
