#compdef gpuexp
# Completion of gpuexp for zsh. Commands, options, keys and workloads are read from the program.

# Turns the lines of the program's output that the sed script prints into the array `reply`.
_gpuexp_ask() {
  local script=$1
  shift
  reply=(${(f)"$($program "$@" 2>/dev/null | sed -nE $script)"})
}

_gpuexp_keys() {
  _gpuexp_ask "1,/^Keys of a spec/d; s/^  ($1[^ ]+) +/\\1:/p" run --help
  _describe -t keys key reply -S =
}

_gpuexp_workloads() {
  _gpuexp_ask '/^$/,$d; s/ +/:/p' list
  _describe -t workloads workload reply
}

_gpuexp_specs() {
  _files -g '*.(yaml|yml|json)(-.)'
}

# Completes what follows the command $1.
_gpuexp_command() {
  local line name form action
  local -a help=("${(@f)$($program $1 --help 2>/dev/null)}") options match mbegin mend
  for line in $help; do
    [[ $line =~ '^  ((-.), )?(--[a-z-]+)(=([^ ]+))? +(.*)' ]] || continue
    form=$match[5]
    case $form in
      DIR) action=_directories ;;
      *KEY=VALUE) action="{_gpuexp_keys ${form%KEY=VALUE}}" ;;
      *) action=' ' ;;
    esac
    for name in $match[2] $match[3]${form:+=}; do
      options+=("*${name}[${match[6]//(#m)[][]/\\$MATCH}]${form:+:${form}:$action}")
    done
  done
  case $help[2] in
    *SPEC*) options+=('*:spec:_gpuexp_specs') ;;
    *WORKLOAD*) options+=('*:workload:_gpuexp_workloads') ;;
    *RUN* | *SHARD* | *DIR*) options+=('*:run folder:_directories') ;;
  esac
  _arguments $options
}

_gpuexp() {
  local program=${${(Q)words[1]}/#\~\//$HOME/} MATCH MBEGIN MEND
  local -a reply
  _gpuexp_ask 's/^  gpuexp \[?([a-z]+).*  +([^ ].*)/\1:\2/p' --help
  if ((CURRENT > 2 && ${reply[(I)${(b)words[2]}:*]})); then
    shift words
    ((CURRENT--))
    _gpuexp_command $words[1]
    return
  elif ((CURRENT == 2)); then
    reply+=('--version:print the version')
    # A folder such as results/ would only get in a command's way.
    _describe -t commands command reply && [[ $PREFIX == [^-]* || $PREFIX == --v* ]] && return
  fi
  _gpuexp_command run
}

_gpuexp "$@"
