"""gpuexp rule: a function that says when to use the GPU."""

import json
import subprocess

from support.own import LOOP, OwnTest, priced, priced_spec
from support.program import TALLY

SIZES = {"from": 1000, "to": 1_024_000, "times": 4}
# A call takes 10 µs and a hundredth of the CPU's time, so they cross at 10 µs / (0.99 item_ns).
SPEC = TALLY | {"sizes": SIZES, "gpu": {"modes": ["resident", "pageable"]}, "advice": False}
ITEMS_NS = [0.001, 0.5, 100]


class Rules(OwnTest):
    def rule(self, *arguments, form="json", **settings):
        return self.gpuexp("rule", *arguments, "--as", form, **settings).stdout

    def in_python(self, *arguments):
        names = {}
        exec(self.rule(*arguments, form="python"), names)
        return names["use_gpu"]

    def in_c(self, calls, *arguments):
        self.write("rule.h", self.rule(*arguments, form="c"))
        prints = "".join(f'printf("%d", {call});' for call in calls)
        self.write("use.c", f'#include <stdio.h>\n#include "rule.h"\nint main(void) {{ {prints} }}')
        command = "cc -Wall -Wextra -Werror -trigraphs use.c -o use && ./use"
        return subprocess.check_output(command, shell=True, cwd=self.folder, text=True)

    def test_each_verdict_and_value_in_each_form(self):
        run = self.measure(SPEC | {"name": "my-sweep", "params": {"item_ns": ITEMS_NS}})
        arguments = run.folder, "--mode", "resident"
        book = json.loads(self.rule(*arguments))
        never, crossing, always = book["rules"]
        self.assertEqual([never["starts_on_gpu"], always["starts_on_gpu"]], [False, True])
        self.assertEqual(never["switches"] + always["switches"], [])
        self.assert_near(*crossing["switches"], 10e-6 / 0.99 / 0.5e-9)
        self.assertEqual((crossing["least_size"], crossing["most_size"]), (1000, 1_024_000))
        self.assertIn("Scripted test device", book["machine"])
        asked = [(size, item_ns) for item_ns in ITEMS_NS for size in (1, 19_000, 21_000, 10**12)]
        use_gpu = self.in_python(*arguments)
        expected = "000000111111"
        self.assertEqual("".join(str(+use_gpu(n, item_ns=ns)) for n, ns in asked), expected)
        self.assertEqual(
            self.in_c([f"my_sweep_use_gpu{each}" for each in asked], *arguments), expected
        )
        with self.assertRaisesRegex(ValueError, "not measured"):
            use_gpu(1, item_ns=7)

    def test_several_crossings(self):
        cost = f"{LOOP} cost = 1e-4 * (on_gpu && (n < 1000 || n > 100000) ? 5 : on_gpu ? 0.1 : 1);"
        text = priced("twice", cost).replace("on_gpu", "is_on_gpu")
        text = text.replace("scripted_wait();", "scripted_wait(); is_on_gpu = 1;")
        self.write("own.c", "static int is_on_gpu;\n" + text)
        run = self.measure(priced_spec("twice", sizes=[100, 2000, 50_000, 400_000], advice=False))
        use_gpu = self.in_python(run.folder)
        self.assertEqual([use_gpu(n) for n in (100, 10_000, 400_000)], [False, True, False])

    def test_pooled_runs_meet_in_the_middle_and_state_a_loss(self):
        runs = [self.measure(SPEC, env={"SCRIPTED_SLOWDOWN": f}).folder for f in ("1", "60")]
        first, second, pooled = (
            json.loads(self.rule(*each, "--mode", "resident"))["rules"][0]
            for each in (runs[:1], runs[1:], runs)
        )
        self.assertTrue(first["switches"] < pooled["switches"] < second["switches"])
        self.assertTrue(first["worst_loss"] < 0.01 < pooled["worst_loss"])
        text = self.rule(*runs, "--mode", "resident", form="c")
        self.assertRegex(
            text, r"(?s)Machine: Scripted.*; 2 runs.*Measured from 1k.*expected to lose"
        )

    def test_names_stay_text(self):
        run = self.measure(SPEC | {"name": "1 coding: x \\"})
        self.assertEqual(self.in_c(["1"], run.folder, "--mode", "resident"), "1")
        self.assertTrue(self.in_python(run.folder, "--mode", "resident")(10**6))

    def test_what_gives_no_rule(self):
        run = self.measure(SPEC).folder
        other = self.measure(SPEC, env={"SCRIPTED_NAME": "Other"}).folder
        for arguments, message in (
            ([run], "has a rule for resident, pageable; choose with --mode"),
            ([run, other, "--mode", "resident"], "cannot pool"),
            ([self.measure(SPEC | {"gpu": "none"}).folder], "sets no GPU case against the CPU"),
            ([run, "--as", "pyton"], "python"),
        ):
            self.assertIn(message, self.gpuexp("rule", *arguments, status=2).stderr)
