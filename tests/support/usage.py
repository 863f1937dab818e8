"""What the program's help says that it takes."""

import re
import subprocess

from support.program import PROGRAM


def help_of(*command):
    arguments = [PROGRAM, *command, "--help"]
    return subprocess.run(arguments, capture_output=True, encoding="utf-8", check=True).stdout


def commands():
    """Each with its long options."""
    names = re.findall(r"^ +gpuexp \[?([a-z][\w-]*)", help_of(), re.M)
    options = {name: re.findall(r"^ +(?:-\w, )?(--[\w-]+)", help_of(name), re.M) for name in names}
    assert "--quick" in options["run"]
    return options


def spec_keys():
    keys = re.findall(r"^  (\S+)", help_of("run").partition("Keys of a spec")[2], re.M)
    assert "gpu.modes" in keys
    return keys
