#!/usr/bin/env bash
# run.sh BUILD [ARGUMENTS]: what `./run faults` does once the judge is built.
set -euo pipefail

here=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
# shellcheck source=validation/assurance/faults/catalogue.sh
source "$here/catalogue.sh"
# shellcheck source=validation/assurance/faults/verdict.sh
source "$here/verdict.sh"

usage() {
  cat <<'TEXT'
Usage: ./run faults [OPTIONS] [NAME-GLOB...]

Plants one fault at a time in a copy of the solver, and shows which checks catch it.

  --list           list the faults and run nothing
  --quick          only the faults that CI runs
  --first          leave each fault once it is caught: sooner, but fewer checks are listed
  --filter GLOB    only the checks whose id, case or family matches; may be repeated
  --jobs N         how many at once (default: one for each core)
  --catalogue DIR  other faults than those in faults/catalogue
  --out FILE       where every failed check is listed (default hooke-report/faults.tsv)

Exit status: 0 no fault survived, 1 one did, 2 a fault cannot be planted or the control fails.
TEXT
}

build=$(readlink -f "$1")
work=$build/faults/work
catalogue=$here/catalogue out=hooke-report/faults.tsv jobs=$(nproc)
quick=false first=false list=false globs=() filters=() chosen=()

read_arguments() {
  while (($# > 0)); do
    case $1 in
      --filter | --jobs | --catalogue | --out) (($# > 1)) || refuse "$1 needs a value" ;;&
      --filter) filters+=("$2") && shift ;;
      --jobs) jobs=$2 && shift ;;
      --catalogue) catalogue=$2 && shift ;;
      --out) out=$2 && shift ;;
      --quick) quick=true ;;
      --first) first=true ;;
      --list) list=true ;;
      -h | --help) usage && exit ;;
      -*) refuse "unknown option $1; try --help" ;;
      *) globs+=("$1") ;;
    esac
    shift
  done
  [[ $jobs =~ ^[1-9][0-9]{0,3}$ ]] || refuse "--jobs: '$jobs' is not a whole number from 1 to 9999"
}

# A glob may match a fault's whole name, its area, or the rest.
choose_faults() {
  local name glob
  local -A used=()
  ((${#globs[@]} > 0)) || globs=('*')
  for name in "${faults[@]}"; do
    if $quick && [[ -z ${is_quick[$name]:-} ]]; then continue; fi
    local wanted=false
    for glob in "${globs[@]}"; do
      # shellcheck disable=SC2053
      if [[ $name == $glob || ${name%/*} == $glob || ${name#*/} == $glob ]]; then
        wanted=true used[=$glob]=true
      fi
    done
    if $wanted; then chosen+=("$name"); fi
  done
  for glob in "${globs[@]}"; do
    [[ -n ${used[=$glob]:-} ]] || refuse "'$glob' selects no fault; --list shows them"
  done
}

# Each object of the judge with each file that it was compiled from.
list_sources() {
  ninja -C "$build" -t inputs faults/fault_judge | grep '\.o$' | xargs ninja -C "$build" -t deps |
    awk -v OFS='\t' '/^[^ ]/ { sub(/: #deps.*/, ""); object = $0 } sub(/^ +/, "") { print object, $0 }'
}

# With no fault the suite must pass, and must say the same again from the saved runs and on the
# portable path: otherwise a fault could be "caught" by something else. Sets time_limit, in
# processor seconds.
run_control() {
  local judge=$build/faults/fault_judge TIMEFORMAT=%0U
  { time "$judge" "$work/runs" save automatic "$jobs" "${filters[@]}" >"$work/control" 2>&3; } 3>&2 2>"$work/seconds" ||
    refuse "with no fault planted, the suite does not run"
  time_limit=$((10 + 5 * $(<"$work/seconds")))
  if grep '^fail' "$work/control" >&2; then refuse "with no fault planted, those checks fail"; fi
  grep -q '^pass' "$work/control" || refuse "--filter selects no check"
  "$judge" "$work/runs" all portable "$jobs" "${filters[@]}" |
    diff <(grep -v '^words' "$work/control") - >&2 ||
    refuse "with no fault planted, the saved runs and the portable path give other results"
  echo "control: with no fault, all $(grep -c '^pass' "$work/control") checks pass"
}

check_needs() {
  local name word words
  ((${#filters[@]} == 0)) || return 0
  words=" $(awk -F '\t' '$1 == "words" { printf "%s", $3 }' "$work/control")"
  for name in "${chosen[@]}"; do
    for word in ${needs_of[$name]:-}; do
      [[ $words == *" $word "* ]] || refuse "${place_of[$name]}: $name needs '$word', which is in no scene"
    done
  done
}

verdict_of() { cat "$work/$1/verdict" 2>/dev/null || echo "not planted"; }

list_failures() {
  local name
  printf 'fault\tverdict\trole\tcheck\tmeasured\tbound\tunit\theld to\n'
  for name in "${chosen[@]}"; do
    if [[ -s $work/$name/failures ]]; then
      awk -v OFS='\t' -v name="$name" -v verdict="$(verdict_of "$name")" '{ print name, verdict, $0 }' \
        "$work/$name/failures"
    else
      printf '%s\t%s\t\t\t\t\t\t\n' "$name" "$(verdict_of "$name")"
    fi
  done
}

# Prints the last line, and exits.
sum_up() {
  local name in_both=0
  local -A count=([caught]=0 [crashed]=0 ["timed out"]=0 [SURVIVED]=0 ["not planted"]=0)
  for name in "${chosen[@]}"; do
    local found
    found=$(verdict_of "$name")
    count[$found]=$((${count[$found]} + 1))
    if [[ $found == caught ]] && is_in_both "$name"; then in_both=$((in_both + 1)); fi
    if [[ $found == crashed ]]; then echo "faults: $name: $(<"$work/$name/log")" >&2; fi
  done
  echo "${#chosen[@]} faults: ${count[caught]} caught by checks ($in_both of them in both solvers)," \
    "${count[crashed]} crashed, ${count[timed out]} timed out, ${count[SURVIVED]} survived"
  [[ ${count[not planted]} == 0 ]] || refuse "${count[not planted]} could not be planted"
  exit $((count[SURVIVED] > 0))
}

read_arguments "${@:2}"
read_catalogue "$catalogue"
choose_faults
if $list; then
  for name in "${chosen[@]}"; do printf '%-42s %s\n' "$name" "${mistake_of[$name]}"; done
  exit
fi
for name in "${chosen[@]}"; do apply_fault "$name" "$here/.."; done
{ [[ ! -d $out ]] && mkdir -p "$(dirname "$out")" && [[ -w $(dirname "$out") ]]; } ||
  refuse "--out: cannot write $out"

exec 8>"$build/faults/.lock"
flock 8
trap 'rm -rf "$work"' EXIT
rm -rf "$work"
mkdir -p "$work/runs"
list_sources >"$work/sources"
run_control
check_needs

table_line fault verdict checks "one of them"
# A fault that cannot be planted says why, leaves no verdict, and is counted by sum_up.
printf '%s\n' "${chosen[@]}" |
  xargs -n 1 -P "$jobs" "$here/try.sh" "$build" "$catalogue" "$time_limit" "$first" || true
list_failures >"$out.part"
mv "$out.part" "$out"
echo "faults: wrote $out" >&2
sum_up
