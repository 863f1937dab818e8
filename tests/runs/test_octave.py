"""Variants in MATLAB's language, in GNU Octave."""

from support.languages import LanguageTest
from support.program import own_flags

SCRIPT = """% A script may define several functions.
1;
function inputs = make(n, params)
    inputs = struct('w', [1 2 3], 'x', params.scale * rand(n, 1));
end
function [sorted, total] = plain(w, x)
    sorted = sort(x) * 1i + 1;
    total = int32(sum(w));
end
function result = in_a_cell(w, x, params)
    result = {single(-sort(-x, 'descend') * 1i + 1), 2 * params.scale};
end
function [sorted, total] = unsorted(w, x)
    sorted = x * 1i + 1;
    total = 6;
end
function y = raises(w, x)
    error('no luck with %d', numel(x));
end
function y = draw(w, x)
    y = randn(size(x));
end
function far = up(x)
    file = fopen('LOG', 'a');
    fprintf(file, 'up%d\\n', numel(x));
    fclose(file);
    far = -x;
end
function x = down(far)
    x = -far;
end
function finish()
end
function y = twice(w, x)
    y = 2 * x;
end
function y = stores(w, x)
    persistent latest kept
    if ~isequal(latest, x)
        pause(0.02);
        latest = x;
        kept = 2 * x;
    end
    y = kept;
end
"""
ROUNDING = """1;
function made = make(n), made = struct('x', single(randn(n, 1)), 'a', hilb(8), 'b', rand(8, 1)); end
function [total, y] = plain(x, a, b), total = sum(x); y = a \\ b; end
function [total, y] = reordered(x, a, b), [total, y] = plain(flipud(x), flipud(a), flipud(b)); end
function [total, y] = short(x, a, b), [total, y] = plain(x(1:end - 20), a, b); end
function [total, y] = narrow(x, a, b), [total, y] = plain(x, double(single(a)), b); end
"""
SCALE = {"params": {"scale": 3}}


class Octave(LanguageTest):
    interpreter, source = "octave", "own.m"

    def setUp(self) -> None:
        super().setUp()
        script = SCRIPT.replace("LOG", str(self.folder / "log")).replace("\n", "\r\n")
        (self.folder / "own.m").write_bytes(script.encode("utf-8-sig"))

    def test_outputs_errors_and_parameters(self) -> None:
        run = self.measure_functions("plain", "in_a_cell", "unsorted", "raises", status=1, **SCALE)
        self.assertEqual(
            self.statuses(run),
            {"plain": "ok", "in_a_cell": "ok", "unsorted": "wrong", "raises": "crashed"},
        )
        self.assertEqual(run.row(variant="raises")["reason"], "no luck with 1000")
        self.assertRegex(run.stderr, r"in raises at .*own\.m:18")

    def test_random_outputs(self) -> None:
        self.assertIn("random", own_flags(self.measure_functions("draw", **SCALE).row()))

    def test_the_tolerance_follows_the_problem(self) -> None:
        (self.folder / "own.m").write_text(ROUNDING)
        outcomes = {"plain": "ok", "reordered": "ok", "short": "wrong", "narrow": "wrong"}
        run = self.measure_functions(*outcomes, sizes="100k", status=1)
        self.assertEqual(self.statuses(run), outcomes)

    def test_a_stored_result(self) -> None:
        row = self.measure_functions("twice", "stores", **SCALE).row(variant="stores")
        self.assertIn("remembers", own_flags(row))
        self.assertGreater(float(row["time_s"]), 0.02)

    def test_transfers_and_a_first_call(self) -> None:
        variant = self.function("twice", upload="up", download="down", wait="finish")
        gpu = {"variants": [variant], "modes": ["resident", "pageable", "first-call"]}
        workload = {"inputs": self.function("make"), "resident": "w"}
        self.assert_all_ok(self.measure_functions("twice", gpu=gpu, workload=workload, **SCALE))
        self.assertGreater(self.logged().count("up1000"), 2 * self.logged().count("up3"))

    def test_the_files_of_new_and_an_edit_that_the_gate_sees(self) -> None:
        self.gpuexp("new", "axpy", "--matlab")
        few = "--set=sizes=100", "--set=rounds=2", "--set=cpu.threads=1", "--set=matlab=octave"
        old = self.measure(self.folder / "axpy.yaml", *few)
        self.assertEqual(old.row(device="cpu")["status"], "ok")
        step = self.folder / "axpy_step.m"
        step.write_text(step.read_text().replace("+ y", "- y"))
        new = self.measure(self.folder / "axpy.yaml", *few, "--against", old.folder, status=3)
        self.assertIn("not the earlier", new.stdout)
