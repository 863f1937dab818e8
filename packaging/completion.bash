# shellcheck shell=bash
# Completion of gpuexp for bash. Commands, options, keys and workloads are read from the program.

# _gpuexp_offer WORD COMPGEN-OPTION...
_gpuexp_offer() {
  mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen "${@:2}" -- "$1")
}

# _gpuexp_value WORD FORM HELP, where FORM is what the help has after an option's "=".
_gpuexp_value() {
  local keys
  case $2 in
    DIR) compopt -o dirnames ;;
    *KEY=VALUE)
      keys=$(sed -nE "1,/^Keys of a spec/d; s/^  (${2%KEY=VALUE}[^ ]+) .*/\\1/p" <<<"$3")
      compopt -o nospace
      _gpuexp_offer "$1" -S = -W "$keys"
      ;;
  esac
}

_gpuexp_specs() {
  compopt -o filenames
  _gpuexp_offer "$1" -d
  local ending
  for ending in yaml yml json; do
    _gpuexp_offer "$1" -f -X "!*.$ending"
  done
}

_gpuexp() {
  local program=${1/#\~\//$HOME/} word=$2 previous=$3 command=run commands help form
  COMPREPLY=()
  commands=$("$program" --help 2>/dev/null | sed -nE 's/^  gpuexp \[?([a-z]+).*/\1/p')
  if ((COMP_CWORD == 1)); then
    _gpuexp_offer "$word" -W "$commands --version"
    # A folder such as results/ would only get in a command's way.
    [[ $word && $word != -* && ${#COMPREPLY[@]} != 0 ]] && return
  elif grep -qxF -e "${COMP_WORDS[1]}" <<<"$commands"; then
    command=${COMP_WORDS[1]}
  fi
  help=$("$program" "$command" --help 2>/dev/null)

  # Bash makes a word of each "=".
  [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}
  if [[ $previous =~ ^-[a-z-]+$ ]]; then
    form=$(sed -nE "/^  (-., )?${previous}[,=]/ s/^  (-., )?--[a-z-]+=([^ ]+).*/\\2/p" <<<"$help")
  fi
  if [[ ${form:-} ]]; then
    _gpuexp_value "$word" "$form" "$("$program" run --help 2>/dev/null)"
  elif [[ $3 == = || ${COMP_WORDS[COMP_CWORD]} == = ]]; then
    return # a key's value
  elif [[ $word == -* ]]; then
    _gpuexp_offer "$word" -W "$(sed -nE 's/^  (-., )?(--[a-z-]+).*/\2/p' <<<"$help")"
  else
    case $(sed -n 2p <<<"$help") in
      *SPEC*) _gpuexp_specs "$word" ;;
      *WORKLOAD*) _gpuexp_offer "$word" -W "$("$program" list 2>/dev/null | sed '/^$/,$d; s/ .*//')" ;;
      *RUN* | *SHARD* | *DIR*) compopt -o dirnames ;;
    esac
  fi
}

complete -F _gpuexp gpuexp
