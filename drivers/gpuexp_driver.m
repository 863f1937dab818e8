function gpuexp_driver()
% Serves gpuexp's requests for variants in MATLAB or Octave, as docs/extending.md describes them.
    answers = fopen(getenv('GPUEXP_ANSWERS'), 'w');
    requests = fopen(getenv('GPUEXP_REQUESTS'), 'r');
    names = {'MATLAB', 'Octave'};
    if is_octave()
        crash_dumps_octave_core(false);
    else
        maxNumCompThreads(str2double(getenv('GPUEXP_THREADS')));
    end
    send(answers, 'ok', {[names{1 + is_octave()} ' ' version()]});
    variant = struct();
    while true
        fields = regexp(read_line(requests), '\t', 'split');
        if isempty(fields{1})
            return
        end
        try
            [variant, reply] = answer(variant, fields{1}, fields(2:end));
            send(answers, 'ok', reply);
        catch failure
            send(answers, 'error', describe(failure));
        end
    end
end

function yes = is_octave()
    yes = exist('OCTAVE_VERSION', 'builtin') > 0;
end

% fgetl looks past the end of a line, and would wait there for the next request.
function line = read_line(file)
    bytes = zeros(1, 0, 'uint8');
    byte = fread(file, 1, '*uint8');
    while ~isempty(byte) && byte ~= 10
        bytes(end + 1) = byte;
        byte = fread(file, 1, '*uint8');
    end
    line = char(bytes);
    if ~is_octave()
        line = native2unicode(bytes, 'UTF-8');
    end
end

function send(file, status, fields)
    fields = strrep(fields, char(9), ' ');
    fprintf(file, '%s\n', strjoin([{status}, fields], char(9)));
    if is_octave()
        fflush(file);
    end
end

function lines = describe(failure)
    lines = regexp(strtrim(failure.message), '[\r\n]+', 'split');
    for frame = failure.stack(:)'
        if ~isempty(strfind(frame.file, 'gpuexp_driver.m')) || strcmp(frame.name, 'gpuexp_loop')
            break
        end
        lines{end + 1} = sprintf('  in %s at %s:%d', frame.name, frame.file, frame.line);
    end
end

function [variant, reply] = answer(variant, kind, fields)
    reply = {};
    switch kind
        case 'load'
            began = tic;
            variant = load_variant(fields{:});
            reply = {sprintf('%.9g', toc(began))};
        case 'inputs'
            variant = make_inputs(variant, fields{:});
            reply = {sprintf('%d', max([0, cellfun(@stored_count, variant.inputs)]))};
        case 'nudge'
            [variant, moved] = nudge_inputs(variant, fields{:});
            reply = {sprintf('%d', moved)};
        case 'seed'
            rng(str2double(fields{1}));
        case 'ready'
            variant = get_ready(variant, false);
        case 'call'
            numbers = str2double(fields);
            [variant, times_s] = time_calls(variant, numbers(1), numbers(2), numbers(3) && variant.can_move);
            reply = regexp(sprintf('%.9g %.9g %.9g', times_s), ' ', 'split');
        case 'outputs'
            reply = write_outputs(variant, fields{1});
    end
end

% Octave also takes a script that defines several functions.
function use_source(path)
    persistent used
    if ~any(strcmp(used, path))
        addpath(fileparts(path));
        code = regexprep(fileread(path), '(?ms)^\s*[%#]\{.*?^\s*[%#]\}|[%#][^\n]*', '');
        if is_octave() && isempty(regexp(code, '^\W*function\W', 'once'))
            source(path);
        end
        used{end + 1} = path;
    end
end

function variant = load_variant(path, name, side, upload, download, finish, varargin)
    use_source(path);
    variant = struct('name', name, 'can_move', ~isempty(upload), 'waits', strcmp(side, 'gpu'));
    variant.resident = varargin;
    variant.loop_inputs = -1;
    variant.wait = @() [];
    variant.download = @(value) value;
    if variant.can_move
        variant.upload = str2func(upload);
        variant.download = @gather;
    end
    if ~isempty(download)
        variant.download = str2func(download);
    end
    if variant.waits && ~isempty(finish)
        variant.wait = str2func(finish);
    elseif variant.waits && is_octave()
        error('Octave has no gpuArray, so a GPU variant needs a wait function of its own');
    elseif variant.waits
        device = gpuDevice();
        variant.wait = @() wait(device);
    end
end

% Neither can be asked of a built-in function.
function count = count_of(ask, name, otherwise_count)
    try
        count = ask(name);
    catch
        count = otherwise_count;
    end
end

function params = read_params(fields)
    params = struct();
    for field = fields
        pair = regexp(field{1}, '^(\w+)=(.*)$', 'tokens', 'once');
        value = pair{2};
        if any(strcmp(value, {'true', 'false'}))
            value = strcmp(value, 'true');
        elseif ~isempty(regexp(value, '^[-+.0-9e]+$', 'once')) && ~isnan(str2double(value))
            value = str2double(value);
        end
        params.(pair{1}) = value;
    end
end

function variant = make_inputs(variant, path, name, seed, size_text, varargin)
    params = read_params(varargin);
    given = {str2double(size_text), params};
    made = struct('size', given{1});
    if ~isempty(name)
        use_source(path);
    end
    rng(str2double(seed));
    if ~isempty(name)
        made = feval(name, given{1:1 + (count_of(@nargin, name, 1) == 2)});
    end
    if ~isstruct(made) || ~isscalar(made)
        error('%s must return a struct, as in struct(''x'', rand(n, 1))', name);
    end
    variant.inputs = struct2cell(made)';
    variant.is_moved = cellfun(@is_array, variant.inputs) & variant.can_move;
    variant.is_resident = ismember(fieldnames(made)', variant.resident);
    if count_of(@nargin, variant.name, 0) == numel(variant.inputs) + 1 && ~isempty(varargin)
        variant.inputs{end + 1} = params;
    end
    variant.passed = variant.inputs;
    variant.is_ready = false;
    variant.results = {};
    if variant.loop_inputs ~= numel(variant.inputs)
        write_loop(variant);
    end
    variant.loop_inputs = numel(variant.inputs);
end

function count = stored_count(value)
    count = numel(value);
    if issparse(value)
        count = nnz(value);
    end
end

% Whole numbers may be labels, so they stay. Gives how many inputs have moved.
function [variant, moved] = nudge_inputs(variant, type, seed)
    types = struct('single', 'f32', 'double', 'f64');
    is_due = @(x) isfield(types, class(x)) && strcmp(types.(class(x)), type) && ~isscalar(x) && ~issparse(x);
    rng(str2double(seed));
    moved = 0;
    for i = find(cellfun(is_due, variant.inputs))
        x = variant.inputs{i};
        moves = x ~= round(x);
        x(moves) = x(moves) + eps(abs(x(moves))) .* sign(rand(size(x(moves))) - 0.5);
        variant.inputs{i} = x;
        moved = moved + any(moves(:));
    end
    variant.passed = variant.inputs;
    variant.is_ready = false;
end

function yes = is_array(value)
    yes = (isnumeric(value) || islogical(value)) && ~isscalar(value);
end

% The loop is written out, since a handle or a list of arguments would add to each call's time.
function write_loop(variant)
    folder = fileparts(getenv('GPUEXP_REQUESTS'));
    count = count_of(@nargout, variant.name, 1);
    results = strtrim(sprintf('gpuexp_r%d ', 1:max(abs(count) - (count < -1), 1)));
    passed = strjoin(arrayfun(@(i) sprintf('gpuexp_a%d', i), 1:numel(variant.inputs), 'UniformOutput', false), ', ');
    call = sprintf('[%s] = %s(%s);', strrep(results, ' ', ', '), variant.name, passed);
    if count == 0
        call = sprintf('%s(%s);', variant.name, passed);
        results = '';
    end
    file = fopen(fullfile(folder, 'gpuexp_loop.m'), 'w');
    fprintf(file, '%s\n', ...
        ['function [gpuexp_s, gpuexp_r] = gpuexp_loop(gpuexp_n, gpuexp_wait' repmat(', ', 1, ~isempty(passed)) passed ')'], ...
        'gpuexp_t = tic;', 'for gpuexp_i = 1:gpuexp_n', call, repmat('gpuexp_wait();', 1, variant.waits), 'end', ...
        'gpuexp_s = toc(gpuexp_t);', ['gpuexp_r = {' results '};'], 'end');
    fclose(file);
    addpath(folder);
    clear('gpuexp_loop');
    rehash();
end

function variant = upload_inputs(variant, chosen)
    for i = find(variant.is_moved & chosen)
        variant.passed{i} = variant.upload(variant.inputs{i});
    end
    if any(variant.is_moved & chosen)
        variant.wait();
    end
end

% With `moves`, the inputs that are not resident are left for the clock.
function variant = get_ready(variant, moves)
    if ~variant.is_ready
        variant = upload_inputs(variant, ~moves | variant.is_resident);
    end
    variant.is_ready = true;
end

function [variant, times_s] = time_calls(variant, untimed, count, moves)
    variant = get_ready(variant, moves);
    times_s = [0, 0, 0];
    if ~moves
        if untimed > 0
            gpuexp_loop(untimed, variant.wait, variant.passed{:});
        end
        [times_s(2), variant.results] = gpuexp_loop(count, variant.wait, variant.passed{:});
        return
    end
    for made = 1 - untimed:count
        began = tic;
        variant = upload_inputs(variant, ~variant.is_resident);
        upload_s = toc(began);
        [call_s, variant.results] = gpuexp_loop(1, variant.wait, variant.passed{:});
        [~, values] = result_leaves(variant);
        began = tic;
        for i = 1:numel(values)
            values{i} = variant.download(values{i});
        end
        times_s = times_s + (made > 0) * [upload_s, call_s, toc(began)];
    end
end

function [names, values] = result_leaves(variant)
    result = variant.results;
    if isscalar(result)
        result = result{1};
    end
    [names, values] = leaves('result', result);
end

function [names, values] = leaves(name, value)
    names = {};
    values = {};
    if isstruct(value) && isscalar(value)
        keys = fieldnames(value);
        value = struct2cell(value);
    elseif iscell(value)
        keys = arrayfun(@(i) sprintf('%d', i), 1:numel(value), 'UniformOutput', false);
    else
        names = {name};
        values = {value};
        return
    end
    for i = 1:numel(value)
        [more_names, more_values] = leaves([name '.' keys{i}], value{i});
        names = [names, more_names];
        values = [values, more_values];
    end
end

function fields = write_outputs(variant, path)
    types = struct('int8', 'i8', 'uint8', 'u8', 'int16', 'i16', 'uint16', 'u16', 'int32', 'i32', ...
        'uint32', 'u32', 'int64', 'i64', 'uint64', 'u64', 'single', 'f32', 'double', 'f64', 'logical', 'bool');
    complex_types = struct('single', 'c64', 'double', 'c128');
    [names, values] = result_leaves(variant);
    fields = {};
    file = fopen(path, 'w');
    closing = onCleanup(@() fclose(file));
    for i = 1:numel(values)
        value = variant.download(values{i});
        if ~isfield(types, class(value))
            continue
        end
        type = types.(class(value));
        elements = full(value(:)).';
        if islogical(value)
            elements = uint8(elements);
        elseif ~isreal(value)
            type = complex_types.(class(value));
            elements = [real(elements); imag(elements)];
        end
        fwrite(file, elements, class(elements));
        fields = [fields, {names{i}, type, sprintf('%d', numel(value))}];
    end
end
