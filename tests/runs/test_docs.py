"""The examples in the docs work as they are written."""

import re
import subprocess

from support.program import NO_GPU, ONE_CALL, SOURCE, ProgramTest
from support.python import PYTHON, needs_packages

PAGES = [*SOURCE.glob("*.md"), *(SOURCE / "docs").glob("*.md")]


def examples(language):
    text = "".join(page.read_text() for page in PAGES)
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


class Docs(ProgramTest):
    environment = NO_GPU

    def test_the_specs_are_valid(self):
        self.assertTrue(examples("yaml"))
        for spec in examples("yaml"):
            for source in re.findall(r"source: ([\w.]+)", spec):
                (self.folder / source).touch()  # check does not compile it
            self.gpuexp("check", self.write_spec(spec))

    def test_every_link_leads_somewhere(self):
        for page in PAGES:
            for path, anchor in re.findall(r"\]\(([^)#:]*)(?:#([^)]*))?\)", page.read_text()):
                with self.subTest(page=page.name, path=path, anchor=anchor):
                    target = page.parent / path if path else page
                    self.assertTrue(target.exists())
                    self.assertTrue(not anchor or anchor in anchors(target))

    def follow_recipe(self, name, page="recipes"):
        text = (SOURCE / f"docs/{page}.md").read_text()
        for content, file in re.findall(r"```\w+\n((?:#|//) (\S+)\n.*?)```", text, re.DOTALL):
            (self.folder / file).write_text(content)
        small = ("--set=sizes=100", "--set=rounds=1")
        run = self.measure(self.folder / f"{name}.yaml", *small, env={"PYTHON": PYTHON})
        self.assertEqual({row["status"] for row in run.rows(device="cpu")}, {"ok"})

    def test_the_recipe_with_structs(self):
        self.follow_recipe("step")

    def test_the_struct_of_several_types(self):
        self.follow_recipe("cool", "own-code")

    @needs_packages("numpy", "torch")
    def test_the_recipe_in_python(self):
        self.follow_recipe("rows")

    @needs_packages("numpy", "torch")
    def test_the_recipe_for_training(self):
        self.follow_recipe("training")

    def test_the_plugin_builds_and_runs(self):
        (source,) = (each for each in examples("c") if "gpuexp.h" in each)
        (self.folder / "largest.c").write_text(source)
        build = ["cc", "-O3", "-shared", "-fPIC", f"-I{SOURCE}/runner/include", "largest.c"]
        subprocess.run([*build, "-o", "largest.so"], cwd=self.folder, check=True)
        self.assert_all_ok(self.measure({"workload": "largest.so", "sizes": 1000} | ONE_CALL))
