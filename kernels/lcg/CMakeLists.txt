gpuexp_workload(lcg)
