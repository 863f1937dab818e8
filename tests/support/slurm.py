"""A Slurm cluster of one node, in a temporary folder and on loopback."""

import contextlib
import getpass
import os
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

from support.program import wait_until

SEARCH_PATH = os.environ["PATH"] + ":/usr/sbin"
DAEMONS = {name: shutil.which(name, path=SEARCH_PATH) for name in ("munged", "slurmctld", "slurmd")}
CONFIGURATION = """
ClusterName=test
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort={ports[0]}
SlurmdPort={ports[1]}
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
AuthInfo=socket={folder}/munge.socket
SlurmUser={user}
SlurmdUser={user}
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
ProctrackType=proctrack/pgid
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_min_interval=0,sched_interval=1
MailProg=/bin/true
GresTypes=gpu
NodeName={host} NodeAddr=127.0.0.1 CPUs=2 RealMemory=1000 Gres=gpu:1
PartitionName=nightly Nodes=ALL State=UP
"""


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextlib.contextmanager
def cluster():
    """Gives the environment that Slurm's commands need. The partition is not the default."""
    with tempfile.TemporaryDirectory() as name, contextlib.ExitStack() as stack:
        folder = Path(name)
        folder.chmod(0o755)
        for part in ("state", "spool"):
            (folder / part).mkdir()
        (folder / "munge.key").touch(0o600)
        (folder / "munge.key").write_bytes(os.urandom(128))
        host = socket.gethostname().split(".")[0]
        (folder / "slurm.conf").write_text(
            CONFIGURATION.format(
                host=host, ports=(free_port(), free_port()), folder=folder, user=getpass.getuser()
            )
        )
        (folder / "gres.conf").write_text("Name=gpu File=/dev/null\n")
        environment = {"SLURM_CONF": str(folder / "slurm.conf")}

        def start(daemon, *options):
            log = stack.enter_context(open(folder / f"{daemon}.out", "w"))
            process = subprocess.Popen(
                [DAEMONS[daemon], *options], env=os.environ | environment, stdout=log, stderr=log
            )
            stack.enter_context(process)
            stack.callback(process.terminate)

        files = ("socket", "key-file", "pid-file", "seed-file", "log-file")
        start(
            "munged",
            "-F",
            "--force",
            *(f"--{kind}={folder}/munge.{kind.split('-')[0]}" for kind in files),
        )
        wait_until((folder / "munge.socket").exists)
        start("slurmctld", "-D")
        start("slurmd", "-D")
        try:
            wait_until(lambda: slurm(environment, "sinfo", "-h", "-o", "%t") == "idle")
        except AssertionError:
            print(*((folder / f"{daemon}.out").read_text() for daemon in DAEMONS))
            raise
        stack.callback(slurm, environment, "scancel", "--user", getpass.getuser())
        yield environment


def slurm(environment, *command):
    process = subprocess.run(
        command, env=os.environ | environment, capture_output=True, text=True, check=False
    )
    return process.stdout.strip() if process.returncode == 0 else process.stderr
