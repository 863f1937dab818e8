"""From a git URL to an install that outlives its source and its build."""

import os
import shutil

from support.installed import InstallTest
from support.own import needs
from support.program import SOURCE

NO_SETTINGS = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}


@needs("git")
class Clone(InstallTest):
    def clone(self):
        """Of the source as it is now, which need not be committed, or a repository at all."""
        origin = self.folder / "origin.git"
        self.call("git", "init", "--bare", origin, env=NO_SETTINGS)
        settings = [f"--git-dir={origin}", f"--work-tree={SOURCE}"]
        settings += ["-c", "user.name=gpuexp developers", "-c", "user.email="]
        for step in (["add", "--all"], ["commit", "--message=source"]):
            self.call("git", *settings, *step, env=NO_SETTINGS, cwd=SOURCE)
        self.call("git", "clone", origin.as_uri(), "a clone", env=NO_SETTINGS)
        return self.folder / "a clone"

    def test_it_works_once_moved_and_with_the_clone_gone(self):
        clone = self.clone()
        build = clone / "build"
        # Debug compiles sooner.
        options = ["GPUEXP_WORKLOADS=histogram", "GPUEXP_CUDA=OFF", "GPUEXP_TESTS=OFF"]
        options += ["CMAKE_BUILD_TYPE=Debug"]
        self.call("cmake", "-S", clone, "-B", build, *(f"-D{option}" for option in options))
        self.call("cmake", "--build", build, "--parallel", len(os.sched_getaffinity(0)))
        first = self.install(build)
        shutil.rmtree(clone)
        prefix = first.rename(self.folder / "moved here")

        self.check_stands_alone(prefix, [clone, first])
        self.check_works(prefix, has_cuda=False)
        self.check_cmake_package(prefix, has_cuda=False)
