"""The wheel, built from a clone and used in a new venv with no compiler and no gnuplot."""

import re
import sys

from support.installed import HAS_CUDA, InstallTest
from support.own import needs
from support.program import NO_GPU, SOURCE, Run

# What any system that runs NumPy's wheels has.
OF_THE_SYSTEM = r"(ld-linux.*|linux-vdso|lib(c|m|dl|rt|pthread|mvec|gcc_s|stdc\+\+))\.so"


@needs("git")
class Wheel(InstallTest):
    def build_wheel(self):
        """From the files that git would have, through a URL as pip takes it."""
        listed = self.call("git", "ls-files", "-co", "--exclude-standard", cwd=SOURCE).splitlines()
        kept = [
            name for name in listed if (SOURCE / name).exists() and not name.startswith("results/")
        ]
        (clone := self.folder / "clone").mkdir()
        self.call("cp", "--parents", *kept, clone, cwd=SOURCE)
        who = ["-c", "user.name=test", "-c", "user.email=test@localhost"]
        for command in (["init"], ["add", "."], [*who, "commit", "-m", "All"]):
            self.call("git", *command, cwd=clone)
        only_one = {
            "SKBUILD_CMAKE_BUILD_TYPE": "Debug",  # which compiles sooner
            "CMAKE_ARGS": "-DGPUEXP_WORKLOADS=reduce" + " -DGPUEXP_CUDA=OFF" * (not HAS_CUDA),
        }
        self.call(self.bin / "pip", "wheel", "--no-deps", f"git+file://{clone}", env=only_one)
        (wheel,) = self.folder.glob("gpuexp-*-py3-none-linux_*.whl")
        return wheel

    def check_brings_its_libraries(self):
        (home,) = self.folder.glob("venv/lib/*/site-packages/gpuexp/lib/gpuexp")
        self.assertEqual((home / "device-cuda.so").exists(), HAS_CUDA)
        for binary in [home / "gpuexp", *home.glob("*.so"), *home.glob("kernels/*.so")]:
            for line in self.call("ldd", binary, env={"LD_LIBRARY_PATH": None}).splitlines():
                self.assertTrue(str(home) in line or re.search(OF_THE_SYSTEM, line), (binary, line))

    def test_as_the_readme_says(self):
        if not (SOURCE / ".git").exists():
            self.skipTest("needs a checkout")
        self.bin = self.folder / "venv/bin"
        self.call(sys.executable, "-m", "venv", "venv")
        self.call(self.bin / "pip", "install", self.build_wheel())
        self.check_brings_its_libraries()

        self.environment = NO_GPU | {"PATH": str(self.bin), "PYTHON": None, "PYTHONPATH": None}
        self.call(self.bin / "gpuexp", "new", "blur", "--python")
        process = self.gpuexp("blur.yaml", "--quick", "-o", "run", program=self.bin / "gpuexp")
        self.assertIn("gpuexp report FOLDER", process.stderr)
        run = Run(process, self.folder / "run")
        self.assertEqual(run.row(size=1024, threads=1)["status"], "ok")

        example = re.search(r"```python\n(.*?)```", (SOURCE / "README.md").read_text(), re.DOTALL)[
            1
        ]
        (self.folder / "first.py").write_text(example)
        self.assertIn("cpu/", self.call(self.bin / "python", "first.py"))
        self.assertIn("reduce", self.call(self.bin / "python", "-m", "gpuexp", "list"))
