#!/usr/bin/env bash
# Every fault still applies to the sources, a bad one is refused, and verdicts follow their rules.
# Nothing is built.
set -euo pipefail

faults_folder=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/..
# shellcheck source=validation/assurance/faults/catalogue.sh
source "$faults_folder/catalogue.sh"
# shellcheck source=validation/assurance/faults/verdict.sh
source "$faults_folder/verdict.sh"

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir "$scratch/lib"

# expect PATTERN TEXT
expect() {
  # shellcheck disable=SC2053
  [[ $2 == $1 ]] || refuse "expected '$1', got '$2'"
}

# Plants a fault with these lines in a file of two lines, and prints the file or the complaint.
planted() (
  printf 'a && b;\nb * c;\n' >"$scratch/lib/x.cpp"
  printf '%s\n' 'fault area/one' 'mistake None.' "$@" >"$scratch/test.faults"
  exec 2>&1
  read_catalogue "$scratch"
  apply_fault area/one "$scratch" "$scratch"
  cat "$scratch/lib/x.cpp"
)

expect $'a && b;\nb & c;' "$(planted 'in lib/x.cpp' '- b * c' '+ b & c')"
expect 'a && d;' "$(planted 'in lib/x.cpp' '- b;' '- b * c' '+ b' 'in lib/x.cpp' '- b' '+ d')"
expect "*test.faults:1: area/one: lib/x.cpp no longer holds 'e'" "$(planted 'in lib/x.cpp' '- e')"
expect "*holds 'b' more than once" "$(planted 'in lib/x.cpp' '- b')"
expect '*changes nothing' "$(planted 'in lib/x.cpp' '- a' '+ a')"
expect '*there is no lib/y.cpp' "$(planted 'in lib/y.cpp' '- a')"
expect '*test.faults:3: validation/x.cpp is not in lib/*' "$(planted 'in validation/x.cpp')"
expect '*changes nothing in lib/' "$(planted)"
expect '*test.faults:3: area/one is at *:1 already' "$(planted 'fault area/one')"
expect "*'need' is none of*" "$(planted 'need row')"

# judged IN_BOTH EXIT_STATUS FAILED_CHECK..., each as ID:HELD_TO
judged() {
  { printf 'pass\ta/b/fine\n' && for id in "${@:3}"; do printf 'fail\t%s\n' "${id/:/$'\t'}"; done; } >"$scratch/checks"
  failures "$1" "$scratch/checks" >"$scratch/failures"
  verdict "$2" "$scratch/failures"
}

expect SURVIVED "$(judged false 0)"
expect caught "$(judged false 0 a/b/gap:reference)"
expect SURVIVED "$(judged true 0 a/b/period:theory a/b/gap:reference)"
expect caught "$(judged true 0 a/b/gap:reference a/c/period:theory)"
expect caught "$(judged false 0 a/b/gap:reference a/c/period:theory)"
expect '* 2  a/c/period' "$(table_row area/one caught "$scratch/failures")"
expect crashed "$(judged false 139 a/b/period:theory)"
expect 'timed out' "$(judged false $((128 + $(kill -l XCPU))))"

read_catalogue "$faults_folder/catalogue"
for name in "${faults[@]}"; do apply_fault "$name" "$faults_folder/.."; done
