"""Parameters that move together under one name."""

from support.own import LOOP, REAL_CLOCK, N, OwnTest, X, Y, on_host, spec, variant
from support.program import ONE_CALL

MODELS = [{"name": "gpt2", "B": 2, "T": 8}, {"name": "llama 7b", "T": "1Ki", "B": 2}]


def columns(run, *names):
    return [tuple(row[name] for name in names) for row in run.rows()]


class NamedSettings(OwnTest):
    def test_they_replace_the_cross_product_and_give_the_size(self):
        run = self.measure(spec(variant(), params={"model": MODELS}, sizes="B * T"))
        self.assertEqual(
            columns(run, "param_model", "param_B", "param_T", "size"),
            [("gpt2", "2", "8", "16"), ("llama 7b", "2", "1024", "2048")],
        )
        self.assertIn("model = llama 7b", run.stdout)
        self.assertNotIn("T = ", run.stdout)
        again = self.measure(run.folder / "spec.yaml")
        self.assertEqual(columns(again, "case"), columns(run, "case"))

    def test_the_plot_is_labelled_by_name(self):
        both = spec(variant(), variant(name="other"), params={"model": MODELS}, sizes="B * T")
        plot = (self.measure(both, plots=True).folder / "speedup.svg").read_text()
        self.assertIn("gpt2", plot)
        self.assertIn("llama 7b", plot)

    def test_they_cross_with_other_axes(self):
        params = {"k": {"from": 1, "to": 2}, "model": MODELS}
        run = self.measure(spec(variant(), params=params, sizes=["k * T", 5], where="k * T < 2000"))
        self.assertEqual(
            columns(run, "param_k", "param_T", "size"),
            [
                ("1", "8", "5"),
                ("1", "8", "8"),
                ("1", "1024", "5"),
                ("1", "1024", "1024"),
                ("2", "8", "5"),
                ("2", "8", "16"),
            ],
        )

    def test_they_serve_a_built_in(self):
        settings = [{"name": "few", "bins": 4}, {"name": "many", "bins": 256}]
        built_in = {"workload": "histogram", "params": {"use": settings}, "sizes": "100 * bins"}
        built_in |= {"cpu": {"variants": "plain", "threads": 1}, "gpu": "none"} | ONE_CALL
        run = self.measure(built_in, env=REAL_CLOCK)
        self.assert_all_ok(run)
        self.assertEqual(
            columns(run, "param_use", "param_bins", "size"),
            [("few", "4", "400"), ("many", "256", "25600")],
        )

    def test_they_may_be_a_knob_or_the_baseline(self):
        self.write(
            "own.c", on_host("twice", f"_Static_assert(B * T == 16 || B * T == 2048); {LOOP}")
        )
        own = variant(defines=["B", "T"])
        run = self.measure(spec(own, params={"model": MODELS}, tune=["model"]))
        self.assertEqual(
            columns(run, "param_model", "param_T"), [("gpt2", "8"), ("llama 7b", "1024")]
        )
        run = self.measure(spec(own, params={"model": MODELS}, baseline={"model": "gpt2"}))
        self.assertTrue(run.row(param_model="llama 7b")["speedup"])

    def test_mistakes(self):
        first = MODELS[0]
        for message, keys in {
            "big has no T, which other settings of model have": {
                "params": {"model": [first, {"name": "big", "B": 1}]}
            },
            "two settings called gpt2": {"params": {"model": [first, first]}},
            "this one needs a name too": {"params": {"model": [first, {"B": 1, "T": 1}]}},
            "B is set both by model and elsewhere": {"params": {"B": 1, "model": [first]}},
            "T needs one value here": {"params": {"model": [first | {"T": [1, 2]}]}},
            'cannot be called "size"': {"params": {"model": [first | {"size": 1}]}},
            "B moves with the other settings of model": {"tune": ["B"]},
            "T moves with the other settings of model": {"baseline": {"T": 8}},
            "T changes the size, so it is no knob": {"tune": ["model"], "sizes": "T"},
        }.items():
            self.assert_spec_refused(
                message, spec(variant(), args=[N, X, Y], **{"params": {"model": MODELS}} | keys)
            )
