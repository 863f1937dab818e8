"""Julia variants, in the real interpreter. Each process takes seconds, so each test does much."""

from support.languages import LanguageTest
from support.program import own_flags

SORTING = """
make(size; scale = 1) = (x = scale * rand(size),)
function in_place!(x)
    issorted(x) && error("it was given its own output")
    sort!(x)
    nothing
end
as_copy(x; scale) = scale == 3 ? sort(Float32.(x)) : error("scale is $scale")
backwards!(x) = sort!(x; rev = true)
raises(x) = x[0]
draw!(x) = x .= rand.()
"""
STORING = """
make(size) = (x = rand(size),)
slow(x) = (Libc.systemsleep(0.02); 2x)
const by_values, by_arrays = Dict(), IdDict()
by_value(x) = get!(() -> slow(x), by_values, sum(x))
by_array(x) = get!(() -> slow(x), by_arrays, x)
large(x) = filter(>(0.5), x)
"""
ROUNDING = """
make(n) = (a = [1 / (i + j) for i in 1:n, j in 1:n], b = rand(n))
plain(a, b) = a \\ b
reordered(a, b) = reverse(reverse(a) \\ reverse(b))
in_single(a, b) = Float64.(Float32.(a)) \\ b
"""
ON_A_PRETEND_GPU = """
struct Far <: AbstractVector{Float64}; data::Vector{Float64}; end
Base.size(far::Far) = size(far.data)
note(word) = open(file -> println(file, word), LOG, "a")
up(x) = (note("up$(length(x))"); Far(copy(x)))
down(far) = copy(far.data)
finish() = nothing
make(size) = (w = rand(3), x = rand(size))
twice!(w, x) = x .*= 2sum(w)
twice!(w::Far, x::Far) = (x.data .*= 2sum(w.data); nothing)
"""


class Julia(LanguageTest):
    interpreter, source = "julia", "own.jl"

    def test_outputs_errors_and_parameters(self) -> None:
        (self.folder / "own.jl").write_bytes(SORTING.replace("\n", "\r\n").encode("utf-8-sig"))
        names = "in_place!", "as_copy", "backwards!", "raises"
        run = self.measure_functions(*names, params={"scale": 3}, status=1)
        self.assertEqual(
            self.statuses(run),
            {"in_place": "ok", "as_copy": "ok", "backwards": "wrong", "raises": "crashed"},
        )
        self.assertIn("lower-precision", own_flags(run.row(variant="as_copy")))
        self.assertIn("BoundsError", run.row(variant="raises")["reason"])
        self.assertRegex(run.stderr, r"in raises at .*own\.jl:10")

    def test_random_outputs(self) -> None:
        (self.folder / "own.jl").write_text(SORTING)
        self.assertIn("random", own_flags(self.measure_functions("draw!").row()))

    def test_the_tolerance_follows_the_problem(self) -> None:
        (self.folder / "own.jl").write_text(ROUNDING)
        run = self.measure_functions("plain", "reordered", "in_single", sizes=8, status=1)
        self.assertEqual(
            self.statuses(run), {"plain": "ok", "reordered": "ok", "in_single": "wrong"}
        )

    def test_stored_results(self) -> None:
        (self.folder / "own.jl").write_text(STORING)
        run = self.measure_functions("slow", "by_value", "by_array", status=1)
        self.assertIn("remembers", own_flags(run.row(variant="by_value")))
        self.assertGreater(float(run.row(variant="by_value")["time_s"]), 0.02)
        self.assertIn("when it kept an earlier result", run.row(variant="by_array")["reason"])

    def test_an_output_whose_length_follows_the_inputs(self) -> None:
        (self.folder / "own.jl").write_text(STORING)
        self.assert_all_ok(self.measure_functions("large"))

    def test_threads(self) -> None:
        writing = f'open(f -> println(f, Threads.nthreads()), "{self.folder}/log", "a")'
        (self.folder / "own.jl").write_text(f"note(size) = {writing}")
        cpu = {"variants": [self.function("note")], "threads": 3}
        self.assert_all_ok(self.measure_functions(cpu=cpu, workload={"check": False}))
        self.assertEqual(set(self.logged()), {"3"})

    def test_transfers_and_a_first_call(self) -> None:
        (self.folder / "own.jl").write_text(f'LOG = "{self.folder}/log"' + ON_A_PRETEND_GPU)
        variant = self.function("twice!", upload="up", download="down", wait="finish")
        gpu = {"variants": [variant], "modes": ["resident", "pageable", "first-call"]}
        workload = {"inputs": self.function("make"), "resident": "w"}
        self.assert_all_ok(self.measure_functions("twice!", gpu=gpu, workload=workload))
        self.assertGreater(self.logged().count("up1000"), 3 * self.logged().count("up3"))
