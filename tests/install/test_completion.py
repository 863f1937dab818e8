"""The installed completions, with Tab pressed in a real shell on a terminal."""

import os
import pty
import select
import subprocess

from support.installed import InstallTest
from support.own import needs
from support.program import BUILD, wait_until
from support.usage import commands, spec_keys

START_OF_LINE, END_OF_LINE = "\x01", "\x05"


class Completion:
    def setUp(self):
        super().setUp()
        prefix = self.install(BUILD)
        self.work = self.folder / "work"
        (self.work / "runs").mkdir(parents=True)
        for name in ("sweep.yaml", "sweep.c", "runner.c", "two words.yml"):
            (self.work / name).touch()
        self.terminal, shells_end = pty.openpty()
        self.addCleanup(os.close, self.terminal)
        settings = {"PATH": f"{prefix}/bin:{os.environ['PATH']}", "HOME": str(self.folder)}
        shell = subprocess.Popen(
            self.shell,
            cwd=self.work,
            env=self.environment_with(settings | {"TERM": "vt100", "INPUTRC": os.devnull}),
            stdin=shells_end,
            stdout=shells_end,
            stderr=shells_end,
            start_new_session=True,
        )
        os.close(shells_end)
        self.addCleanup(shell.wait)
        self.addCleanup(shell.kill)
        self.enter(self.loading.format(prefix=prefix) + "; echo >../line")

    def enter(self, keys):
        """Types a command that writes ../line, and gives that line."""
        line = self.folder / "line"
        line.write_text("")
        os.write(self.terminal, f"{keys}\n".encode())

        def is_written():
            while select.select([self.terminal], [], [], 0)[0]:
                os.read(self.terminal, 4096)
            return line.read_text().endswith("\n")

        wait_until(is_written)
        return line.read_text()

    def assert_completes(self, typed, expected):
        """The shells differ in whether what they put after a word stays."""
        line = self.enter(f"gpuexp {typed}\t{START_OF_LINE}echo -E >../line '{END_OF_LINE}'")
        self.assertEqual(line.rstrip(" /=\n"), f"gpuexp {expected}")

    def test_every_command_and_option(self):
        for command, options in commands().items():
            self.assert_completes(command if command == "run" else command[:-1], command)  # or rule
            for option in options:
                self.assert_completes(f"{command} {option[:-1]}", f"{command} {option}")
        self.assert_completes("--vers", "--version")
        self.assert_completes("merge --quic", "merge --quic")

    def test_run_may_be_left_out(self):
        self.assert_completes("--quic", "--quick")
        self.assert_completes("swe", "sweep.yaml")
        self.assert_completes("sweep.yaml --no-p", "sweep.yaml --no-plots")

    def test_keys(self):
        keys = spec_keys()
        for key in keys:
            if sum(other.startswith(key[:-1]) for other in keys) == 1:
                self.assert_completes(f"run --set {key[:-1]}", f"run --set {key}")
        self.assert_completes("check --set=gpu.mo", "check --set=gpu.modes")
        self.assert_completes("report --set ", "report --set plot.")
        self.assert_completes("report --set=", "report --set=plot.")
        self.assert_completes("run --set title=swe", "run --set title=swe")

    def test_arguments(self):
        self.assert_completes("list hist", "list histogram")
        self.assert_completes("check swe", "check sweep.yaml")
        self.assert_completes("check tw", r"check two\ words.yml")
        self.assert_completes(r"check two\ w", r"check two\ words.yml")
        for typed in ("report ", "compare ", "merge ", "run -o ", "run --resume ", "run --output="):
            self.assert_completes(f"{typed}ru", f"{typed}runs")
        self.assert_completes("run --tag swe", "run --tag swe")


class Bash(Completion, InstallTest):
    shell = ["bash", "--norc", "-i"]
    loading = "source {prefix}/share/bash-completion/completions/gpuexp"


@needs("zsh")
class Zsh(Completion, InstallTest):
    shell = ["zsh", "-f", "-i"]
    loading = (
        "bindkey -e; fpath+={prefix}/share/zsh/site-functions; autoload compinit; compinit -u -D"
    )
