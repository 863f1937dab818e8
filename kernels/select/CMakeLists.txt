gpuexp_workload(select)
