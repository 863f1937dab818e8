"""Specs as people write them: the same plan, or an error that names the cause."""

import json
import re

from support.program import MODULES, NO_GPU, SOURCE, ProgramTest

CLEAN = "workload: histogram\nsizes: [1024, 1000000]\nparams:\n  bins: 4\ngpu: none\n"
SAME_PLAN = [
    "\ufeff" + CLEAN.replace("\n", "\r\n"),
    CLEAN.encode("utf-16"),
    "---\n" + CLEAN.upper() + "---\n",
    '{"workload": "histogram", "sizes": [1024, 1e6], "params": {"bins": ["4"]}, "gpu": "none"}',
    CLEAN.replace("1024, 1000000", "1E+06, 2^10, 1<<10, 1 Ki, 1_000_000, 1M"),
    CLEAN.replace("[1024, 1000000]", "{from: 1Ki, to: 1M, count: 2}"),
    CLEAN.replace("bins: 4", "<<: {bins: 9, type: [auto, u8]}\n  bins: [&four 4, *four]"),
    CLEAN.replace("\n", "\r"),
    ("\ufeff" + CLEAN).encode("utf-16-be"),
    "%YAML 1.1\n---\n" + CLEAN.replace(": ", ":\t").replace("4\n", "4  # few\n") + "...\n",
    "Workload: Histogram\nSizes:\n- '1Ki'\n- \"1M\"\nParams: {Bins: 4.0}\nGPU: None",
    json.dumps(
        {"workload": "histogram", "sizes": [1024, 1e6], "params": {"bins": 4}, "gpu": "none"},
        indent="\t",
    ),
    CLEAN + "cpu:\ntitle: Größe für «alle»\nrefine: false\n",
]
HEAD = "workload: histogram\nsizes: 1k\n"
REFUSED = {
    HEAD + "repetitons: 5": 'spec.yaml:3:1: unknown key "repetitons"; did you mean "repetitions"?',
    HEAD + "threads: 4": "it belongs under cpu",
    HEAD + "gpu: {rounds: 4}": "it belongs at the top level",
    HEAD + "Sizes: 2k": "is given twice, first on line 2",
    HEAD + "params:\n\tbins: 4": "spec.yaml:4:1: a tab is used",
    (HEAD + "params:\n\tbins: 4").encode("utf-16"): "spec.yaml:4:1: a tab is used",
    HEAD + "params:\n  bins: 4\n\ttype: u8": "spec.yaml:5:1: a tab is used",
    HEAD + "params:\n    bins: 4\n  type: u8": "spec.yaml:5:3: the indentation is uneven",
    HEAD + "only: [gpu\nrounds: 2": "a comma is missing (in what starts on line 3)",
    HEAD + "title: 'open": "a quote is not closed",
    HEAD + "title: a: b": "a colon is out of place",
    HEAD + "title: @home": "put it in quotes",
    HEAD + 'title: "C:\\data"': "use single quotes",
    HEAD + 'title: "a\\0b"': "a NUL character",
    HEAD + "rounds:2\nseed: 1": "a key needs a colon and a space",
    HEAD + "gpu: {grid: min(size, 8)}": "put an expression that has a comma in quotes",
    HEAD + "where: size > 5Mi.": "it is not a number",
    HEAD + "params: 4\nrounds: 0": "params must be a mapping",
    HEAD + "---\n" + HEAD: "a second document",
    HEAD + "params: {bins: 2^21}": "bins must be from 1 to 1048576",
    HEAD + "params: {bins: 1000, type: u8}": "3:9: no case is left: 1000 bins do not fit in u8",
    HEAD + "params: {distribution: skwed}": 'did you mean "skewed"?',
    HEAD + "cpu: {variants: [tunned]}": 'did you mean "tuned"?',
    HEAD + "gpu: {modes: [pined]}": 'did you mean "pinned"?',
    HEAD + "gpu: {grid: [min(size, 8)]}": "put an expression that has a comma in quotes",
    HEAD + "gpu: {block: grid}": 'unknown name "grid"',
    HEAD + "gpu: false": "gpu must be a mapping",
    HEAD + "cpu: none\ngpu: none": "both none",
    HEAD + "where: size = 1": "a lone =",
    HEAD + "where: size < 1": "spec.yaml:3:8: no case is left: none satisfies where",
    HEAD + "baseline: cpu/fast": "is not among this spec's variants",
    HEAD + "baseline: {bins: 3}": "one of the values in params.bins",
    HEAD + "timeout: 60": "a duration is a number with a unit",
    HEAD + "timeout: 1e308h": "it is too large",
    HEAD + "warmup: 1m": "millions of calls or minutes",
    HEAD + "only: []": "only is an empty list",
    HEAD + "rounds: 0": "rounds must be from 1",
    HEAD + "rounds:": "rounds needs one number",
    HEAD + "name: ../up": "with no slash",
    HEAD + "name: ..": "must be a short folder name",
    HEAD + "refine: maybe": "refine must be true or false",
    HEAD + "title: " + "[" * 100 + "]" * 100: "nested more than",
    HEAD + "params: {bins: {from: 1, to: 500k, step: 1}}": "the limit is a million",
    f"```yaml\n{HEAD}```": "a Markdown code fence",
    HEAD.replace(": ", ":\u00a0", 1): "no-break spaces",
    "workload: histgram\nsizes: 1k": 'did you mean "histogram"?',
    "workload: gone.so\nsizes: 1k": "there is no plug-in at",
    "workload: histogram": "sizes is missing",
    "": "with at least workload and sizes",
    b"title: caf\xe9\n": "save the file as UTF-8",
}
REFUSED_SIZES = {
    "64MB": "sizes count items, not bytes",
    "1.5": "must be a whole number",
    "[1,000]": "a comma split one number",
    "1.000": "could be 1 or a thousand times that",
    "010": "leading zero",
    "0": "must be from 1",
    "[]": "an empty list",
    "1k 2k": "it is not one number",
    "&s [1k, *s]": "contains itself",
    "{from: 1M, to: 1k}": "runs backwards",
    "{from: 1k, to: 1M, times: 1}": "never ends",
    "{from: 1, to: 1G, step: 1}": "more than a million",
    "{from: 1, to: 9, step: 1, count: 3}": "only one of",
}

LONG_RANGE = "{from: 1, to: 600k, step: 1}"
PAST_LIMITS = {
    "at most 4 MiB": "#" * (4 << 20),
    "at most 16 KiB": "title: " + "x" * 20_000,
    "MiB of text, with aliases": f"title: &a {'x' * 16_000}\nonly: [{'*a,' * 600}]",
    "at most 2000 expressions": f"gpu: {{grid: [{'size,' * 2001}]}}",
    "of 128 KiB in all": f"gpu: {{grid: [&a {'1+' * 500}size, {'*a,' * 200}]}}",
    "grid may have at most 10000": f"gpu: {{grid: {LONG_RANGE}}}",
    "at most 256 variants": f"cpu: {{variants: [{'plain,' * 257}]}}",
    "ranges have more than a million": f"params: {{bins: [{LONG_RANGE}, {LONG_RANGE}]}}",
    "and at least 80 more": f"cpu: {{threads: [{'x,' * 1000}]}}",
}


class Specs(ProgramTest):
    environment = NO_GPU

    def check(self, spec, *options, status=0):
        return self.gpuexp("check", self.write_spec(spec), *options, status=status)

    def test_the_same_plan(self):
        plan = self.check(CLEAN).stdout
        self.assertIn("bins=4/type=u8/distribution=uniform/size=1000000/cpu/plain", plan)
        for spec in SAME_PLAN:
            with self.subTest(spec):
                self.assertEqual(self.check(spec).stdout, plan)

    def test_refusals_name_the_cause(self):
        sizes = {f"workload: histogram\nsizes: {text}": why for text, why in REFUSED_SIZES.items()}
        for spec, cause in (REFUSED | sizes).items():
            with self.subTest(spec):
                stderr = self.check(spec, status=2).stderr
                self.assertIn(cause, stderr)
                self.assertRegex(stderr, r"^spec.yaml:(\d+:\d+: |.* at byte \d+)")

    def test_a_tag_is_warned_of_unless_it_is_a_standard_one(self):
        def check(line, *options):
            path = self.write_spec(f"workload: histogram\nsizes: [10, 2000]\n{line}\n")
            return self.gpuexp("check", path, *options)

        plain = check("where: size > 1000")
        for line, place, tag in (
            ("where: !true size > 1000", "spec.yaml:3:8", "!true"),
            ("where: ! size > 1000", "spec.yaml:3:8", "!"),
        ):
            tagged = check(line)
            self.assertEqual(tagged.stdout, plain.stdout)
            self.assertIn(f'{place}: warning: "{tag}" is a YAML tag', tagged.stderr)
        self.assertIn('"!x" is a YAML tag', check("", "--set", "params=!x {bins: 4}").stderr)
        self.assertEqual(check("where: !!str size > 1000").stderr, plain.stderr)

    def test_limits(self):
        for cause, text in PAST_LIMITS.items():
            with self.subTest(cause):
                self.assertIn(cause, self.check(HEAD + text, status=2).stderr)

    def test_names_and_paths_with_accents_in_any_locale(self):
        (self.folder / "mes données").mkdir()
        path = self.write_spec(CLEAN.replace("1024", "1.5k"), "mes données/größe.yaml")
        for locale in ("C", "C.UTF-8", "de_DE.UTF-8", "tr_TR.ISO-8859-9"):
            stdout = self.gpuexp("check", path, env={"LC_ALL": locale}).stdout
            self.assertIn("/size=1500/", stdout)
            self.assertIn("größe: ", stdout)

    def test_control_characters_do_not_reach_the_terminal(self):
        stderr = self.check(HEAD + '"\\e[2J": 1\ncache: "a\\nb\\x9b"', status=2).stderr
        self.assertIn('unknown key " [2J"', stderr)
        self.assertIn('"a b "', stderr)

    def test_mistakes_are_reported_together(self):
        stderr = self.check(
            "workload: histogram\nsizes: 1.5\nround: 1\ncache: hot", status=2
        ).stderr
        self.assertEqual(sorted(re.findall(r"spec.yaml:(\d)", stderr)), ["2", "3", "4"])

    def test_those_that_need_the_workload_come_with_them_in_order(self):
        built_in = "workload: histogram\nparams: {bin: 4}\nsizes: 1.5\nwhere: sise > 1\nround: 1"
        own = "workload:\n  args: [{name: y, type: f33, count: size, role: out}]\nsizes: 64MB"
        for spec, lines in {built_in: "2345", own: "23", "workload: lcg\nwhere: x": "12"}.items():
            for command in ("check", "run"):
                stderr = self.gpuexp(command, self.write_spec(spec), status=2).stderr
                self.assertEqual(re.findall(r"spec.yaml:(\d)", stderr), list(lines))

    def test_aliases_cannot_blow_up(self):
        lines = [f"k{i}: &a{i} [{', '.join([f'*a{i - 1}' if i else 'x'] * 10)}]" for i in range(9)]
        self.assertIn("with aliases expanded", self.check("\n".join(lines), status=2).stderr)

    def test_ranges(self):
        ranges = {
            "{from: 1Ki, to: 20Ki, times: 4}": [1024, 4096, 16384, 20480],
            "{from: 1, to: 1000, count: 4}": [1, 10, 100, 1000],
            "[{from: 10, to: 35, step: 10}, 5]": [5, 10, 20, 30, 35],
            "{from: 7, to: 7}": [7],
            "{from: 1, to: 1e12, times: 1000}": [1, 10**3, 10**6, 10**9, 10**12],
        }
        for text, sizes in ranges.items():
            stdout = self.check(
                CLEAN, "--set", f"sizes={text}", "--set", "cpu.variants=plain"
            ).stdout
            self.assertEqual([int(size) for size in re.findall(r"size=(\d+)", stdout)], sizes)

    def test_a_data_file_needs_a_shape(self):
        for shape in ("", "'shape': (-1,)", "'shape': (1.5,)"):
            header = f"{{'descr': '<f4', {shape}}}".encode()
            start = b"\x93NUMPY\1\0" + len(header).to_bytes(2, "little")
            (self.folder / "x.npy").write_bytes(start + header + bytes(64))
            (self.folder / "f.c").touch()
            spec = {
                "workload": {
                    "args": [{"name": "x", "type": "f32", "file": "x.npy", "role": "inout"}]
                },
                "sizes": 1,
                "cpu": {"variants": {"source": "f.c", "function": "f"}},
            }
            self.assertIn("no valid shape", self.check(spec, status=2).stderr)

    def test_a_bad_override_is_named(self):
        self.assertIn(
            "--set rounds: write KEY=VALUE", self.check(CLEAN, "--set", "rounds", status=2).stderr
        )
        self.assertIn(
            "--set cpu.thread=2: unknown key",
            self.check(CLEAN, "--set", "cpu.thread=2", status=2).stderr,
        )

    def test_check_does_not_load_a_plugin(self):
        (self.folder / "broken.so").write_text("not a library")
        self.assertIn("unchecked", self.check("workload: broken.so\nsizes: 1").stdout)
        self.assertIn("cannot use the workload", self.gpuexp("spec.yaml", status=2).stderr)

    def test_a_plugin_is_found_beside_its_spec(self):
        (self.folder / "sub").mkdir()
        (self.folder / "sub" / "mine.so").symlink_to(MODULES / "spin.so")
        self.gpuexp("check", self.write_spec("workload: mine.so\nsizes: 1", "sub/spec.yaml"))

    def test_every_shipped_spec_is_valid(self):
        specs = sorted((SOURCE / "experiments").glob("*.yaml"))
        self.assertEqual(self.gpuexp("check", *specs).stdout.count(" cases, "), len(specs))
