gpuexp_workload(scan)
