"""The examples in the docs work as they are written."""

import re
import subprocess

from support.program import NO_GPU, ONE_CALL, SOURCE, ProgramTest


def examples(language):
    pages = [SOURCE / "README.md", *(SOURCE / "docs").glob("*.md")]
    text = "".join(page.read_text() for page in pages)
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


class Docs(ProgramTest):
    environment = NO_GPU

    def test_the_specs_are_valid(self):
        self.assertTrue(examples("yaml"))
        for spec in examples("yaml"):
            for source in re.findall(r"source: ([\w.]+)", spec):
                (self.folder / source).touch()  # check does not compile it
            self.gpuexp("check", self.write_spec(spec))

    def test_the_plugin_builds_and_runs(self):
        (source,) = (each for each in examples("c") if "gpuexp.h" in each)
        (self.folder / "largest.c").write_text(source)
        build = ["cc", "-O3", "-shared", "-fPIC", f"-I{SOURCE}/runner/include", "largest.c"]
        subprocess.run([*build, "-o", "largest.so"], cwd=self.folder, check=True)
        self.assert_all_ok(self.measure({"workload": "largest.so", "sizes": 1000} | ONE_CALL))
