# shellcheck shell=bash
# A target is a Meson machine file, with its Debian packages in a comment. Sourced by ./run and
# run.sh.

targets_folder=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/targets

target_name() { basename "$1" .ini; }
target_packages() { sed -n 's/^# Packages: //p' "$1"; }
target_runner() { sed -n "s/^exe_wrapper *= *'\(.*\)'$/\1/p" "$1"; }

# choose_targets [GLOB | FILE.ini]...: sets `targets` to their files; with no words, to all.
choose_targets() {
  local word file matches
  targets=()
  for word in "${@:-*}"; do
    matches=()
    [[ $word != *.ini || ! -f $word ]] || matches=("$(readlink -f "$word")")
    for file in "$targets_folder"/*.ini; do
      # shellcheck disable=SC2053
      [[ $(target_name "$file") != $word ]] || matches+=("$file")
    done
    if ((${#matches[@]} == 0)); then
      echo "determinism: no target is called '$word'. Give a machine file NAME.ini, or any of:" >&2
      basename -s .ini "$targets_folder"/*.ini | xargs echo ' ' >&2
      exit 2
    fi
    for file in "${matches[@]}"; do
      [[ " ${targets[*]} " == *" $file "* ]] || targets+=("$file")
    done
  done
}
