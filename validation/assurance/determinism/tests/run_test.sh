#!/usr/bin/env bash
# run_test.sh JUDGE PLAYER: a target that differs, or cannot be built or run, fails the whole run.
# Meson is stood in for, so that nothing is built.
set -euo pipefail

run=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/../run.sh
judge=$(readlink -f "$1")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
player=$(readlink -f "$2")
cd "$scratch"

# program NAME BODY
program() {
  printf '#!/usr/bin/env bash\n%s\n' "$2" >"$1"
  chmod +x "$1"
}
# target NAME RUNNER-BODY
target() {
  program "$1" "$2"
  echo "exe_wrapper = '$scratch/$1'" >"$1.ini"
}

# shellcheck disable=SC2016
program meson '[[ $3 != *unbuilt* ]] || { echo "ERROR: no compiler"; exit 1; }
[[ $1 != setup ]] || mkdir -p "$4"'
touch unbuilt.ini
target sound "'$player' | tee '$scratch/record'"
target altered "sed '/^run soft portable/,/^run/s/^frame 5 [0-9]*/frame 5 1/' '$scratch/record'"
target crashing 'exit 139'
target silent 'true'

# expect STATUS 'TARGET...' PATTERN...
expect() {
  local status=0 output pattern words
  read -ra words <<<"$2"
  output=$(PATH=$scratch:$PATH "$run" "$judge" work "${words[@]}" 2>&1) || status=$?
  for pattern in "${@:3}"; do
    ((status == $1)) && grep -qE "$pattern" <<<"$output" && continue
    printf 'expected status %s and "%s", but got %s and:\n%s\n' "$1" "$pattern" "$status" "$output"
    exit 1
  done
}

expect 0 'sound.ini' 'same +sound' 'PASS: 1 of 1'
expect 1 'altered.ini unbuilt.ini crashing.ini silent.ini' 'FAIL: 0 of 4' \
  'altered: scene soft, portable, frame 5' 'unbuilt +it could not be built' 'no compiler' \
  'crashing +it ended with status 139' 'silent +its record cannot be read'
expect 2 'sound.ini vax' "no target is called 'vax'" 's390x'
