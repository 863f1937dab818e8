# Serves gpuexp's requests for Julia variants, as docs/extending.md describes them.

# What is compiled together with the user's function, at the usual optimisation.
module GpuexpLoop

no_wait() = nothing

function call_in_loop(call::F, arguments, keywords, wait::W, count) where {F,W}
    local result
    began = time_ns()
    for _ in 1:count
        result = @noinline call(arguments...; keywords...)
        Base.donotdelete(result)
        wait()
    end
    (time_ns() - began) / 1e9, result
end

end

module GpuexpDriver

# Each process compiles this module anew, and optimising it would take seconds.
Base.Experimental.@compiler_options optimize=0 max_methods=1

import Random
import ..GpuexpLoop: call_in_loop, no_wait

const TYPES = Any[Int8, UInt8, Int16, UInt16, Int32, UInt32, Int64, UInt64, Float16, Float32, Float64, ComplexF32, ComplexF64, Bool]
const TYPE_NAMES = split("i8 u8 i16 u16 i32 u32 i64 u64 f16 f32 f64 c64 c128 bool")

mutable struct Input
    name::String
    original::Any
    on_host::Any
    passed::Any
    is_changed::Bool
end

Base.@kwdef mutable struct Variant
    call::Any
    upload::Any = nothing
    download::Any = identity
    wait::Any = no_wait
    resident::Vector{String} = String[]
    inputs::Vector{Input} = Input[]
    keywords::Any = (;)
    result::Any = nothing
    is_new::Bool = true    # no call has yet shown which inputs it changes
    is_ready::Bool = false # its inputs are as they were made, and where the call needs them
end

const UPLOAD, CALL, DOWNLOAD = 1, 2, 3
const included = Set{String}()

seconds_since(began::UInt64) = (time_ns() - began) / 1e9

function find(source, name)
    source in included || Base.include(Main, source)
    push!(included, source)
    Core.eval(Main, Meta.parse(name))
end

function wait_of_cuda()
    for (id, package) in Base.loaded_modules
        id.name == "CUDA" && return Base.invokelatest(getproperty, package, :device_synchronize)
    end
    error("CUDA.jl is not loaded; add `using CUDA` to the source, or give the variant a wait")
end

function load(source, name, side, upload, download, wait, resident...)
    began = time_ns()
    call = find(source, name)
    seconds = seconds_since(began)
    variant = Variant(; call, resident = collect(String, resident))
    if !isempty(upload)
        variant.upload = find(source, upload)
        variant.download = isempty(download) ? Array : find(source, download)
    end
    if side == "gpu"
        variant.wait = isempty(wait) ? wait_of_cuda() : find(source, wait)
    end
    variant, seconds
end

value_of(text) = something(tryparse(Int, text), tryparse(Float64, text), tryparse(Bool, text), String(text))

# Only those that the function names, unless it takes any.
function keywords_for(call, params)
    declared = String[string(name) for method in methods(call) for name in Base.kwarg_decl(method)]
    takes(name) = name in declared || any(endswith("..."), declared)
    (; (Symbol(name) => value_of(text) for (name, text) in split.(params, '='; limit = 2) if takes(name))...)
end

# New values go into the array that had the old ones, so a result that is kept by array shows.
function copy_for_calls(@nospecialize(value), @nospecialize(earlier))
    value isa Array{<:Number} || return value isa AbstractArray ? deepcopy(value) : value
    typeof(earlier) == typeof(value) && size(earlier) == size(value) ? copyto!(earlier, value) : copy(value)
end

function make_inputs!(variant, source, name, seed, size, params...)
    earlier = Any[input.on_host for input in variant.inputs]
    variant.inputs, variant.result = Input[], nothing
    make = isempty(name) ? (size -> (; size)) : find(source, name)
    keywords(call) = isempty(params) ? (;) : Base.invokelatest(keywords_for, call, params)
    Random.seed!(parse(UInt32, seed))
    made = Base.invokelatest(make, parse(Int, size); keywords(make)...)
    made isa Union{Tuple,NamedTuple} || error("$name must return a named tuple, as in (x = rand(size),)")
    for (key, value) in pairs(made)
        on_host = Base.invokelatest(copy_for_calls, value, isempty(earlier) ? nothing : popfirst!(earlier))
        push!(variant.inputs, Input(key isa Symbol ? string(key) : "input $key", value, on_host, on_host, false))
    end
    variant.keywords = keywords(variant.call)
    variant.is_new, variant.is_ready = true, false
end

function largest_input(variant)
    largest = 0
    for input in variant.inputs
        input.original isa DenseArray && (largest = max(largest, length(input.original)))
    end
    largest
end

# Whole numbers may be labels, so they stay. Gives how many inputs have moved.
function nudge_inputs!(variant, type_name, seed)
    place = findfirst(==(type_name), TYPE_NAMES)
    generator = Random.Xoshiro(parse(UInt32, seed))
    moved = 0
    for input in (place === nothing ? Input[] : variant.inputs)
        old = input.original
        old isa Array && eltype(old) in TYPES && real(eltype(old)) == TYPES[place] || continue
        steps = rand(generator, (Int8(-1), Int8(1)), size(old))
        input.original = old .+ eps.(abs.(old)) .* steps .* (old .!= round.(old))
        copyto!(input.on_host, input.original)
        moved += !isequal(old, input.original)
    end
    variant.is_new, variant.is_ready = true, false
    moved
end

is_moved(variant::Variant, input::Input) = variant.upload !== nothing && input.original isa AbstractArray

# With `moves`, the inputs that are not resident are left for the clock.
function get_ready!(variant::Variant, moves::Bool)
    variant.is_ready && return
    for input in variant.inputs
        input.is_changed && copyto!(input.on_host, input.original)
        is_due = variant.is_new || input.is_changed
        if is_moved(variant, input) && is_due && (!moves || input.name in variant.resident)
            input.passed = variant.upload(input.on_host)
            variant.wait()
        end
    end
    variant.is_ready = true
end

is_input(variant::Variant, @nospecialize(value)) = any(input -> input.passed === value, variant.inputs)

# Gives the names and values of the numbers and arrays in a result, but for its own inputs.
function leaves!(found::Vector{Any}, variant::Variant, name::String, @nospecialize(value))
    if value isa Union{Tuple,NamedTuple}
        for i in 1:nfields(value)
            leaves!(found, variant, string(name, ".", fieldname(typeof(value), i)), getfield(value, i))
        end
    elseif value isa Number || (value isa AbstractArray && !is_input(variant, value))
        push!(found, Any[name, value])
    end
    found
end

# Nothing in here is compiled for the user's types, so a first call's time has only their compiling.
function call_step_by_step!(times_s::Vector{Float64}, variant::Variant, moves::Bool)
    for input in variant.inputs
        if moves && is_moved(variant, input) && !(input.name in variant.resident)
            began = time_ns()
            input.passed = variant.upload(input.on_host)
            variant.wait()
            times_s[UPLOAD] += seconds_since(began)
        end
    end
    arguments = Any[input.passed for input in variant.inputs]
    has_keywords = nfields(variant.keywords) > 0
    began = time_ns()
    variant.result = has_keywords ? variant.call(arguments...; variant.keywords...) : variant.call(arguments...)
    variant.wait()
    times_s[CALL] += seconds_since(began)
    for leaf in (moves ? leaves!(Any[], variant, "result", variant.result) : Any[])
        began = time_ns()
        leaf[2] isa AbstractArray && variant.download(leaf[2])
        times_s[DOWNLOAD] += seconds_since(began)
    end
    for input in variant.inputs
        input.original isa AbstractArray && (variant.is_new || input.is_changed) || continue
        began = time_ns()
        now = variant.download(input.passed)
        took_s = seconds_since(began)
        input.is_changed = input.is_changed || !isequal(now, input.original)
        times_s[DOWNLOAD] += moves && input.is_changed && !(input.name in variant.resident) ? took_s : 0.0
    end
    variant.is_new = false
end

function time_calls!(variant::Variant, count::Int, moves::Bool)
    times_s = zeros(3)
    moves &= variant.upload !== nothing
    while count > 0
        get_ready!(variant, moves)
        made = 1
        if moves || variant.is_new
            call_step_by_step!(times_s, variant, moves)
        else
            made = any(input -> input.is_changed, variant.inputs) ? 1 : count
            arguments = (Any[input.passed for input in variant.inputs]...,)
            seconds, variant.result = call_in_loop(variant.call, arguments, variant.keywords, variant.wait, made)
            times_s[CALL] += seconds
        end
        variant.is_ready = !any(input -> input.is_changed, variant.inputs)
        count -= made
    end
    times_s
end

function write_outputs(variant, file)
    leaves = leaves!(Any[], variant, "result", variant.result)
    append!(leaves, Any[input.name, input.passed] for input in variant.inputs if input.is_changed)
    fields = Any[]
    for (name, value) in leaves
        eltype(value) in TYPES || continue
        elements = value isa Number ? [value] : variant.download(value)
        write(file, elements isa Array ? elements : Array(elements))
        push!(fields, name, TYPE_NAMES[findfirst(==(eltype(elements)), TYPES)], length(elements))
    end
    fields
end

function answer(held::Ref{Variant}, kind, fields...)
    if kind == "load"
        held[], seconds = load(fields...)
        return Any[seconds]
    elseif kind == "inputs"
        make_inputs!(held[], fields...)
        return Any[Base.invokelatest(largest_input, held[])]
    elseif kind == "nudge"
        return Any[nudge_inputs!(held[], fields...)]
    elseif kind == "seed"
        Random.seed!(parse(UInt32, fields[1]))
    elseif kind == "ready"
        get_ready!(held[], false)
    elseif kind == "call"
        untimed, count, moves = parse.(Int, fields)
        time_calls!(held[], untimed, moves == 1)
        return Any[time_calls!(held[], count, moves == 1)...]
    elseif kind == "outputs"
        return open(file -> write_outputs(held[], file), fields[1], "w")
    end
    []
end

function describe(failure, frames)
    while failure isa LoadError && !(failure.error isa Base.Meta.ParseError)
        failure = failure.error
    end
    users = Iterators.takewhile(frame -> string(frame.file) != @__FILE__, frames)
    lines = split(replace(sprint(showerror, failure), '\t' => ' '), '\n')
    [lines; ["  in $(frame.func) at $(frame.file):$(frame.line)" for frame in users if string(frame.file) in included]]
end

# A rehearsal compiles the driver's own code, which would otherwise be in a first call's time.
function rehearse()
    data = [0.0]
    input = Input("data", data, data, data, false)
    Base.invokelatest(time_calls!, Variant(; call = copy, upload = copy, inputs = [input]), 1, true)
end

function serve()
    held = Ref{Variant}()
    answers = open(ENV["GPUEXP_ANSWERS"], "w")
    function send(status, fields)
        print(answers, status)
        for field in fields
            print(answers, '\t', field)
        end
        println(answers)
        flush(answers)
    end
    rehearse()
    requests = open(ENV["GPUEXP_REQUESTS"])
    send("ok", Any["Julia $VERSION"])
    for request in eachline(requests)
        try
            send("ok", Base.invokelatest(answer, held, String.(split(request, '\t'))...))
        catch failure
            send("error", Base.invokelatest(describe, failure, stacktrace(catch_backtrace())))
        end
    end
end

end

GpuexpDriver.serve()
