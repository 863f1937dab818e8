"""A made-up /proc and /sys."""


def made_up_host(root, files=None):
    """Its environment. It has memory, and no cgroup to limit its cores unless `files` has one."""
    usual = {
        "proc/meminfo": "MemTotal: 1000000 kB\nMemAvailable: 1000000 kB",
        "proc/self/cgroup": "0::/",
        "sys/devices/system/node/has_cpu": "0",
    }
    for name, text in (usual | (files or {})).items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(f"{text}\n")
    return {"GPUEXP_HOST_ROOT": str(root)}
