"""Reads the generated code, since merged steps give the right answer at a false rate."""

import json
import platform
import re
import shlex
import shutil
import subprocess
import unittest

from support.program import BUILD, SOURCE

MULTIPLIER = 123456789


def output_of(*command):
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def innermost_loops(lines, place_of, target_of):
    """The stretches from a backward branch's target to the branch that hold no other such."""
    places = {place_of(line): index for index, line in enumerate(lines) if place_of(line)}
    spans = [(places.get(target_of(line), len(lines)), end) for end, line in enumerate(lines)]
    spans = [(begin, end) for begin, end in spans if begin <= end]
    return [
        "\n".join(lines[begin : end + 1])
        for begin, end in spans
        if not any(begin <= other[0] and other[1] < end for other in spans)
    ]


def finder(pattern):
    return lambda line: (found := re.search(pattern, line)) and found[1]


@unittest.skipUnless(platform.machine() == "x86_64", "it reads x86-64 code")
@unittest.skipUnless(shutil.which("objdump"), "it needs objdump")
class Cpu(unittest.TestCase):
    def assert_each_pass_is_one_step(self, function, instruction, multiplications):
        module = BUILD / "kernels" / "lcg.so"
        text = output_of("objdump", f"--disassemble={function}", "--no-show-raw-insn", module)
        loops = innermost_loops(
            text.splitlines(), finder(r"^ *(\w+):\t"), finder(r"\tj(?!mp)\w+ +(\w+) <")
        )
        loops = [loop for loop in loops if "ret" not in loop and f"\t{instruction}" in loop]
        self.assertEqual(len(loops), 2, f"one loop for each counter:\n{text}")
        for loop in loops:
            self.assertEqual(loop.count(f"\t{instruction}"), multiplications, loop)
            self.assertRegex(loop, r"\t(inc|dec|(add|sub) +\$0x(1|f+),)")

    def test_plain(self):
        self.assert_each_pass_is_one_step("step_one_lane", "imul", 1)

    def test_eight_scalars(self):
        self.assert_each_pass_is_one_step("step_scalar_lanes", "imul", 8)

    def test_avx2_multiplies_both_halves_of_four_vectors(self):
        self.assert_each_pass_is_one_step("step_avx2_lanes", "vpmuludq", 8)

    def test_avx512_multiplies_sixteen_vectors(self):
        self.assert_each_pass_is_one_step("step_avx512_lanes", "vpmullq", 16)


class Gpu(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        source = SOURCE / "kernels" / "lcg" / "gpu.cu"
        entries = json.loads((BUILD / "compile_commands.json").read_text())
        commands = [entry["command"] for entry in entries if entry["file"] == str(source)]
        if not commands or not shutil.which(nvcc := shlex.split(commands[0])[0]):
            raise unittest.SkipTest("it needs the nvcc that built the GPU side")
        kept = [word for word in shlex.split(commands[0]) if re.match("-O|-D|-std|-ccbin=", word)]
        includes = [f"-I{SOURCE / folder}" for folder in ("kernels", "runner/include")]
        cls.ptx = output_of(nvcc, *kept, *includes, "-ptx", source, "-o", "-")

    def main_loop(self, counter, may_fold):
        """The steps that one pass counts, and the constants that it multiplies by."""
        name = f"step_lanesI{counter}Lb{may_fold:d}E"
        (kernel,) = [text for text in self.ptx.split(".entry ") if name in text.split("(")[0]]
        loops = innermost_loops(kernel.splitlines(), finder(r"^(\S+):"), finder(r"bra\S*\s+(\S+);"))
        passes = []
        for loop in loops:
            (steps,) = re.findall(r"add\.s\d+\s+(%\w+), \1, -?(\d{1,3});", loop)
            factors = re.findall(r"(?:mul|mad)\.lo\.s64\s+%\w+, %\w+, (-?\d+)", loop)
            passes.append((int(steps[1]), [int(factor) % 2**64 for factor in factors]))
        return max(passes)

    def test_loop_multiplies_once_for_each_step(self):
        for counter in "il":
            steps, factors = self.main_loop(counter, may_fold=False)
            self.assertEqual(factors, [MULTIPLIER] * steps)

    def test_folded_multiplies_once_for_several_steps(self):
        for counter in "il":
            steps, factors = self.main_loop(counter, may_fold=True)
            self.assertGreater(steps, 1)
            self.assertEqual(factors, [pow(MULTIPLIER, steps, 2**64)])
